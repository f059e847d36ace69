#pragma once

#include "host/exchange/text/cells.hpp"

namespace pufstation::exchange {

// Where in a text file the table is, and what parts its cells.
struct Outline {
  char separator = kNoSeparator;
  std::vector<std::string> header;  // empty if there is none
  std::string header_text;
  std::size_t first_row = 0;  // in the sample; titles and the header come before it
  std::size_t titles = 0;
  std::size_t columns = 0;  // that most rows fill
};

Outline find_outline(const Lines& lines);

std::string_view describe_separator(char separator);

}  // namespace pufstation::exchange
