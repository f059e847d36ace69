#pragma once

#include <string>
#include <string_view>

namespace pufstation {

// A CSV cell that no spreadsheet takes for a formula, and the way back from its content.
std::string to_csv_cell(std::string_view name);
std::string_view from_csv_cell(std::string_view content);

}  // namespace pufstation
