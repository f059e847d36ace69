#include "host/exchange/text/cells.hpp"

#include <csv.h>

#include <charconv>
#include <cmath>

#include "host/exchange/names.hpp"

namespace pufstation::exchange {
namespace {

void destroy(csv_parser* parser) {
  csv_free(parser);
  delete parser;
}

template <class Number>
std::optional<Number> parse_all(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

Splitter::Splitter(char separator) : separator_(separator), parser_(new csv_parser, destroy) {
  csv_init(parser_.get(), CSV_STRICT | CSV_STRICT_FINI);
  csv_set_delim(parser_.get(), separator);
}

Cells Splitter::split(const Line& line) {
  if (line.has_quotes) return split_quoted(line.text);
  if (separator_ == kBlanks) return split_at_blanks(line.text);
  if (separator_ != kNoSeparator) return split_plain(line.text);
  cells_.assign(1, trimmed(line.text));
  return cells_;
}

// No branch depends on the text while it is scanned: this is where most bytes of an import go.
Cells Splitter::split_plain(std::string_view text) {
  if (ends_.size() <= text.size()) ends_.resize(text.size() + 1);
  std::uint32_t* const ends = ends_.data();
  const char separator = separator_;
  std::size_t count = 0;
#pragma GCC unroll 4
  for (std::size_t at = 0; at < text.size(); ++at) {
    ends[count] = at;
    count += text[at] == separator ? 1 : 0;
  }
  ends[count++] = text.size();
  cells_.resize(count);
  for (std::size_t cell = 0, start = 0; cell < count; start = ends[cell++] + 1) {
    cells_[cell] = trimmed({text.data() + start, ends[cell] - start});
  }
  return cells_;
}

Cells Splitter::split_at_blanks(std::string_view text) {
  if (ends_.size() <= text.size()) ends_.resize(text.size() + 1);
  std::uint32_t* const edges = ends_.data();
  std::size_t count = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t inside = text[at] != ' ' && text[at] != '\t' ? 1 : 0;
    edges[count] = at;
    count += (count & 1) ^ inside;
  }
  edges[count] = text.size();
  cells_.resize((count + 1) / 2);
  for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
    cells_[cell] = {text.data() + edges[2 * cell], edges[2 * cell + 1] - edges[2 * cell]};
  }
  return cells_;
}

Cells Splitter::split_quoted(std::string_view text) {
  const auto keep_cell = [](void* data, std::size_t size, void* context) {
    Splitter& self = *static_cast<Splitter*>(context);
    if (size == 0 && self.separator_ == kBlanks) return;
    const std::size_t start = self.unquoted_.size();
    self.unquoted_.append(std::string_view(static_cast<const char*>(data), size));
    self.cells_.push_back(trimmed(std::string_view(self.unquoted_).substr(start)));
  };
  cells_.clear();
  unquoted_.clear();
  unquoted_.reserve(text.size());  // so that the cells' views stay valid
  const std::size_t parsed =
      csv_parse(parser_.get(), text.data(), text.size(), keep_cell, nullptr, this);
  if (csv_fini(parser_.get(), keep_cell, nullptr, this) != 0 || parsed != text.size()) {
    *this = Splitter(separator_);
  }
  return cells_;
}

Cells without_empty_tail(Cells cells) {
  while (!cells.empty() && cells.back().empty()) cells = cells.first(cells.size() - 1);
  return cells;
}

std::optional<double> parse_number(std::string_view text) {
  constexpr std::string_view kMinusSign = "\u2212";
  const bool negated = text.starts_with(kMinusSign);
  if (negated || text.starts_with('+')) text.remove_prefix(negated ? kMinusSign.size() : 1);
  const std::optional<double> value = parse_all<double>(text);
  return value && negated ? -*value : value;
}

std::optional<std::uint64_t> parse_whole_number(std::string_view text) {
  if (const auto whole = parse_all<std::uint64_t>(text)) return whole;
  const std::optional<double> value = parse_number(text);
  if (!value || *value < 0 || *value >= 0x1p53 || *value != std::floor(*value)) return std::nullopt;
  return static_cast<std::uint64_t>(*value);
}

}  // namespace pufstation::exchange
