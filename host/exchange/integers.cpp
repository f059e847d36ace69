#include "host/exchange/integers.hpp"

#include <algorithm>

#include "host/exchange/arrays/npy.hpp"
#include "host/exchange/limits.hpp"
#include "host/exchange/names.hpp"
#include "host/exchange/text/outline.hpp"

namespace pufstation::exchange {
namespace {

constexpr std::size_t kMostIntegers = kMostHeldBytes / 16;

std::vector<std::uint64_t> read_array(InputFile& file, std::uint64_t most) {
  std::vector<std::uint64_t> values = NpyReader(file).whole_numbers(kMostIntegers);
  const auto large = std::ranges::find_if(values, [&](auto value) { return value > most; });
  if (large != values.end()) {
    file.refuse("item {} is {}, above the largest symbol, {}; correct it or allow more bits",
                large - values.begin(), *large, most);
  }
  return values;
}

std::vector<std::uint64_t> read_text(InputFile& file, std::uint64_t most, const Warn& warn) {
  Lines lines(file, 0);
  const std::size_t first_row = find_outline(lines).first_row;
  Splitter splitter(',');
  std::vector<std::uint64_t> values;
  std::size_t index = 0;
  for (Line line; lines.next(line); ++index) {
    if (is_comment(line.text)) continue;
    if (index < first_row) {
      if (warn) warn(fmt::format("{}: took '{}' for a title", file.name(), excerpt(line.text)));
      continue;
    }
    std::optional<std::uint64_t> value = parse_whole_number(line.text);
    if (!value) {
      const Cells cells = without_empty_tail(splitter.split(line));
      if (cells.size() == 1) value = parse_whole_number(cells.front());
    }
    if (!value) {
      lines.refuse(line, "'{}' is not one whole number from 0 up; correct or remove the line",
                   excerpt(line.text));
    }
    if (*value > most) {
      lines.refuse(line, "{} is above the largest symbol, {}; correct it or allow more bits",
                   *value, most);
    }
    if (values.size() == kMostIntegers) {
      file.refuse("there are over {} numbers; split the file", kMostIntegers);
    }
    values.push_back(*value);
  }
  return values;
}

}  // namespace

std::vector<std::uint64_t> read_integers(const std::filesystem::path& path, std::uint64_t most,
                                         const Warn& warn) {
  InputFile file(path);
  if (file.kind() == InputFile::Kind::kZip) file.refuse("this is an archive; give text or .npy");
  auto values =
      file.kind() == InputFile::Kind::kNpy ? read_array(file, most) : read_text(file, most, warn);
  if (values.empty()) file.refuse("there are no numbers; write one on each line");
  return values;
}

}  // namespace pufstation::exchange
