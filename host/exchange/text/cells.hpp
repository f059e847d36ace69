#pragma once

#include <memory>
#include <optional>

#include "host/exchange/text/lines.hpp"

struct csv_parser;

namespace pufstation::exchange {

using Cells = std::span<const std::string_view>;

// As separators: a run of spaces and tabs; and none, which makes each line one cell.
inline constexpr char kBlanks = ' ';
inline constexpr char kNoSeparator = '\0';

// Cuts lines into cells, without their quotes and surrounding blanks.
class Splitter {
 public:
  explicit Splitter(char separator);

  // The cells last until the next call. There are none if the quotes are misplaced.
  Cells split(const Line& line);

 private:
  Cells split_plain(std::string_view text);
  Cells split_at_blanks(std::string_view text);
  Cells split_quoted(std::string_view text);

  char separator_;
  std::vector<std::uint32_t> ends_;
  std::vector<std::string_view> cells_;
  std::string unquoted_;
  std::unique_ptr<csv_parser, void (*)(csv_parser*)> parser_;
};

Cells without_empty_tail(Cells cells);

// Also as spreadsheets and numpy.savetxt write them: "+1", "12.0", "1.2e+01".
std::optional<double> parse_number(std::string_view text);
std::optional<std::uint64_t> parse_whole_number(std::string_view text);

}  // namespace pufstation::exchange
