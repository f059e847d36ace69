#include "host/exchange/names.hpp"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cctype>
#include <set>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/exchange/limits.hpp"

namespace pufstation::exchange {
namespace {

std::string valid_utf8(std::string_view text) {
  return boost::locale::conv::utf_to_utf<char>(text.data(), text.data() + text.size());
}

// The last `parts` parts of a path.
std::string tail_of(const std::filesystem::path& path, std::size_t parts) {
  const std::vector<std::filesystem::path> all(path.begin(), path.end());
  std::filesystem::path tail;
  for (std::size_t at = all.size() - std::min(parts, all.size()); at < all.size(); ++at) {
    tail /= all[at];
  }
  return shown(tail.string());
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = std::tolower(static_cast<unsigned char>(letter));
  return lower;
}

std::string shown(std::string_view text) { return printable(valid_utf8(text)); }

std::string excerpt(std::string_view text) {
  constexpr std::size_t kMostBytes = 72;
  return shown(text.substr(0, kMostBytes)) + (text.size() > kMostBytes ? "..." : "");
}

std::string fault_of_name(std::string_view name) {
  if (name.empty()) return "a board has no name; give it one";
  if (name.size() > kMostNameBytes) {
    return fmt::format("the board name '{}' is over {} bytes long; shorten it", excerpt(name),
                       kMostNameBytes);
  }
  if (valid_utf8(name) != name || name.find('\0') != name.npos) {
    return fmt::format("the board name '{}' is not UTF-8; save the file as UTF-8", excerpt(name));
  }
  return {};
}

std::vector<std::string> names_for_files(const std::vector<std::filesystem::path>& files) {
  std::size_t deepest = 1;
  for (const auto& file : files) {
    deepest = std::max<std::size_t>(deepest, std::distance(file.begin(), file.end()));
  }
  std::string repeated;
  for (const bool with_extension : {false, true}) {
    for (std::size_t parts = 1; parts <= deepest; ++parts) {
      std::vector<std::string> names;
      std::set<std::string> distinct;
      for (std::filesystem::path file : files) {
        names.push_back(tail_of(with_extension ? file : file.replace_extension(), parts));
        if (!distinct.insert(names.back()).second) repeated = names.back();
      }
      if (distinct.size() == files.size()) return names;
    }
  }
  throw BadInput("{} is given twice; name each file once", repeated);
}

std::string numbered_name(std::string_view name, std::size_t index) {
  return fmt::format("{}-{}", name, index + 1);
}

std::vector<std::string> file_stems_for(const std::vector<std::string>& names) {
  std::vector<std::string> stems;
  std::set<std::string> taken;
  for (std::string plain : names) {
    for (std::size_t at = 0; at < plain.size(); ++at) {
      const bool inner_mark = at > 0 && (plain[at] == '-' || plain[at] == '.');
      if (std::isalnum(static_cast<unsigned char>(plain[at])) == 0 && !inner_mark) plain[at] = '_';
    }
    std::string stem = plain;
    while (!taken.insert(lower_case(stem)).second) {
      stem = fmt::format("{}_{}", stems.size() + 1, stem);
    }
    stems.push_back(stem);
  }
  return stems;
}

}  // namespace pufstation::exchange
