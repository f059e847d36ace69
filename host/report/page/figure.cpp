#include "host/report/page/figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/base/csv_cell.hpp"

namespace pufstation::report {

std::string to_csv(const Figure& figure) {
  std::size_t width = 2;
  bool has_boards = false;
  for (const Series& series : figure.series) {
    if (!series.rows.empty()) width = std::max(width, series.rows.front().size());
    has_boards |= !series.boards.empty();
  }
  const std::string_view spread = width == 6 ? ",p10,p25,p75,p90" : width == 4 ? ",low,high" : "";
  std::string text = fmt::format("series,{},{}{}{},origin\n", figure.x.column, figure.y.column,
                                 spread, has_boards ? ",board" : "");
  const std::string origin = to_csv_cell(figure.origin);
  for (const Series& series : figure.series) {
    const std::string name = to_csv_cell(series.name);
    for (std::size_t index = 0; index < series.rows.size(); ++index) {
      const std::vector<double>& row = series.rows[index];
      text += name;
      for (std::size_t at = 0; at < width; ++at) {
        text += at < row.size() && std::isfinite(row[at]) ? fmt::format(",{}", row[at]) : ",";
      }
      if (has_boards) text += "," + to_csv_cell(series.boards.at(index));
      text += "," + origin + "\n";
    }
  }
  return text;
}

}  // namespace pufstation::report
