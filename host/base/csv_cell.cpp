#include "host/base/csv_cell.hpp"

namespace pufstation {
namespace {

constexpr std::string_view kFormulaStarts = "=+-@\t\r\n'";

}  // namespace

std::string to_csv_cell(std::string_view name) {
  std::string content(name);
  if (name.find_first_of(kFormulaStarts) == 0) content.insert(0, "'");
  if (content.find_first_of(",;\"\t\r\n#|`") == content.npos) return content;
  std::string cell = "\"";
  for (const char letter : content) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

std::string_view from_csv_cell(std::string_view content) {
  const bool guarded = content.starts_with('\'') && content.find_first_of(kFormulaStarts, 1) == 1;
  return content.substr(guarded ? 1 : 0);
}

}  // namespace pufstation
