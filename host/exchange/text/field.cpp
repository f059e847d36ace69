#include "host/exchange/text/field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "host/base/wording.hpp"
#include "host/exchange/names.hpp"

namespace pufstation::exchange {

Field::Field(std::string_view name, std::vector<std::size_t> columns, FieldOptions given,
             std::span<const SampleRow> sample, const Lines& lines, bool has_flags, bool says_hex,
             Encoding all_ones)
    : name_(name),
      columns_(std::move(columns)),
      lines_(lines),
      has_flags_(has_flags),
      encoding_(given.encoding),
      bits_(given.bits),
      width_given_(given.bits != 0) {
  for (std::size_t at = 0; at < columns_.size(); ++at)
    adjacent_ &= columns_[at] == columns_[0] + at;
  if (encoding_ == Encoding::kDetect) {
    encoding_ = says_hex ? Encoding::kHex : detect_encoding(sample, all_ones);
    for (const SampleRow& row : sample) require_even_words(row);
  }
  if (width_given_) return;
  if (encoding_ == Encoding::kHexNumber || encoding_ == Encoding::kDecimal) {
    lines.file().refuse("a number does not show how many bits it has; add --{}-bits N", name_);
  }
  bits_ = commonest_width(sample);
  if (bits_ == 0) refuse(sample.front().cells, sample.front().line, 0);
}

std::string Field::description() const {
  if (columns_.size() == 1) return std::string(describe(encoding_));
  return fmt::format("{} in {} columns", describe(encoding_), columns_.size());
}

ByteSpan Field::read_at_most(Cells row, const Line& line, std::size_t& found) {
  found = decoder_.decode(encoding_, gather(row), bits_);
  if (found == 0 || found > bits_) refuse(row, line, found);
  return decoder_.bytes();
}

Cells Field::gather(Cells row) {
  if (adjacent_) {
    const Cells rest = row.subspan(std::min(columns_.front(), row.size()));
    return rest.first(std::min(columns_.size(), rest.size()));
  }
  gathered_.clear();
  for (const std::size_t column : columns_) {
    gathered_.push_back(column < row.size() ? row[column] : "");
  }
  return gathered_;
}

// Whether `found` is the given width, rounded up to whole digits or bytes.
bool Field::rounds_up(Encoding encoding, std::size_t found) const {
  const bool grouped =
      encoding == Encoding::kHex || encoding == Encoding::kBytes || encoding == Encoding::kHexBytes;
  return width_given_ && grouped && found >= bits_ && bytes_for(found) == bytes_for(bits_);
}

// The surplus bits must be zero, as numpy.packbits leaves them.
bool Field::is_padded(std::size_t found) const {
  return rounds_up(encoding_, found) && (decoder_.bytes().back() & (0xFF >> (bits_ % 8))) == 0;
}

Encoding Field::detect_encoding(std::span<const SampleRow> sample, Encoding all_ones) {
  std::size_t bits = 0;
  std::size_t signs = 0;
  std::size_t only_hex = 0;
  bool surely_hex = width_given_;
  for (const SampleRow& row : sample) {
    const Cells cells = gather(row.cells);
    const auto reads_as = [&](Encoding each) { return decoder_.decode(each, cells) > 0; };
    signs += reads_as(Encoding::kSigns) ? 1 : 0;
    if (reads_as(Encoding::kBits)) {
      ++bits;
    } else if (reads_as(Encoding::kHex)) {
      ++only_hex;
      surely_hex = surely_hex || std::ranges::any_of(cells, [](std::string_view cell) {
                     return cell.find_first_of("abcdefxABCDEFX") != cell.npos;
                   });
    }
  }
  if (signs == sample.size() && bits == signs) {
    return gather(sample.front().cells).front().starts_with('+') ? Encoding::kSigns : all_ones;
  }
  if (signs > bits && signs >= only_hex) return Encoding::kSigns;
  // A counter's first values are mostly 0s and 1s in hexadecimal too.
  const bool hex_fits =
      only_hex > 0 &&
      rounds_up(Encoding::kHex, decoder_.decode(Encoding::kHex, gather(sample[0].cells)));
  if (only_hex <= bits && !hex_fits) return Encoding::kBits;
  if (!surely_hex) {
    lines_.refuse(sample.front().line,
                  "{0}s such as '{1}' could be hexadecimal or decimal; add --{0}-encoding hex, "
                  "decimal or bytes",
                  name_, quote(sample.front().cells));
  }
  return Encoding::kHex;
}

// Joining words of different widths would store a label, an address or a prefix as bits, or shift
// all that follows a byte without its leading zero. Only the last word may fall short.
void Field::require_even_words(const SampleRow& row) {
  const Cells cells = gather(row.cells);
  const std::vector<std::string_view> words = words_in(cells);
  if (words.size() < 2 || decoder_.decode(encoding_, cells) == 0) return;
  const auto width_of = [&](const std::string_view& word) {
    return decoder_.decode(encoding_, {&word, 1});
  };
  const std::size_t width = width_of(words.front());
  const bool is_even =
      std::ranges::all_of(std::span(words).first(words.size() - 1),
                          [&](const auto& word) { return width_of(word) == width; }) &&
      width_of(words.back()) <= width;
  const bool has_address =
      cells.front().ends_with(':') || cells.front().find(": ") != cells.front().npos;
  if (is_even && !has_address) return;
  const bool hex = encoding_ == Encoding::kHex;
  lines_.refuse(
      row.line, "the {} '{}' has unlike parts; remove any label, address or prefix{}", name_,
      quote(row.cells),
      !has_flags_ ? ""
                  : fmt::format(" (--columns can skip a column), or add --{}-encoding {}{} to join "
                                "them as they are",
                                name_, hex ? "hex-bytes for bytes without leading zeros, or " : "",
                                hex ? "hex" : "bits"));
}

std::size_t Field::commonest_width(std::span<const SampleRow> sample) {
  std::map<std::size_t, std::size_t> rows_by_width;
  std::size_t commonest = 0;
  for (const SampleRow& row : sample) {
    const std::size_t width = decoder_.decode(encoding_, gather(row.cells));
    if (width > 0 && ++rows_by_width[width] > rows_by_width[commonest]) commonest = width;
  }
  return commonest;
}

std::string Field::quote(Cells row) {
  return excerpt(fmt::format("{}", fmt::join(gather(row), " ")));
}

void Field::refuse(Cells row, const Line& line, std::size_t found) {
  const auto or_else = [&](std::string_view condition, const std::string& flags) {
    return has_flags_ ? fmt::format(", or if {}, add {}", condition, flags) : "";
  };
  const auto encoding_flag = [&](std::string_view word) {
    return fmt::format("--{}-encoding {}", name_, word);
  };
  const std::string as_numbers = fmt::format("{} --{}-bits N", encoding_flag("hex-number"), name_);
  const std::string text = quote(row);
  if (text.empty()) lines_.refuse(line, "the {} is missing; correct or remove the row", name_);
  if (rounds_up(encoding_, found)) {
    lines_.refuse(line, "the {} '{}' has ones after its first {} bits; pad with zeros at the end{}",
                  name_, text, bits_, or_else("these are numbers", encoding_flag("hex-number")));
  }
  if (found > 0) {
    const bool hex = encoding_ == Encoding::kHex;
    lines_.refuse(line, "the {} '{}' has {}, not {}; correct or remove the row{}", name_, text,
                  counted(found, "bit"), bits_,
                  hex ? or_else("leading zeros were left out", as_numbers) : "");
  }
  std::string advice;
  if (text.find("E+") != text.npos) {
    advice = " (a spreadsheet has rounded it to a number: go back to the original file)";
  } else if (encoding_ == Encoding::kBits && decoder_.decode(Encoding::kSigns, gather(row)) > 0) {
    advice = or_else("all are +1/-1", encoding_flag("signs"));
  } else if (encoding_ == Encoding::kBits && decoder_.decode(Encoding::kHex, gather(row)) > 0) {
    advice = or_else("all are hexadecimal", encoding_flag("hex"));
  }
  lines_.refuse(line, "the {} '{}' cannot be read as {}; correct or remove the row{}", name_, text,
                describe(encoding_), advice);
}

}  // namespace pufstation::exchange
