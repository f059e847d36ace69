#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// A figure as plain data, from which its drawing and its CSV are both made.
namespace pufstation::report {

// Each style's comment lists the numbers in a row. NaN leaves a gap.
enum class Style : std::uint8_t {
  kLine,       // x, y
  kFaintLine,  // x, y: one of very many
  kPoints,     // x, y
  kCurve,      // x, y: points joined by a line
  kInterval,   // x, y, low, high: a curve with error bars
  kBand,       // x, y, low, high: a shaded range
  kBars,       // x, y, at even steps of x
  kBoxes,      // x, median, 10th, 25th, 75th and 90th percentile
  kMap,        // index from 1, value: cells laid out row by row
};

inline constexpr std::size_t kColours = 7;
inline constexpr std::size_t kGrey = 1000;
inline constexpr std::size_t kBlack = 1001;

struct Series {
  std::string name;  // may be users' text
  Style style = Style::kLine;
  std::size_t colour = 0;  // colours repeat after kColours; marker and dashes then differ
  bool dashed = false;
  bool in_legend = true;
  std::vector<std::vector<double>> rows;
  std::vector<std::string> boards;  // for the CSV: the board of each row, where a row is one
};

struct Axis {
  std::string label;   // ours, in gnuplot's markup: "S_j"
  std::string column;  // in the CSV
  std::optional<double> low;
  std::optional<double> high;
  bool whole = false;  // ticks only at whole numbers
  bool logarithmic = false;
};

// A line across the plot. Only the first of those that share a label shows it.
struct Mark {
  bool vertical = false;
  double at = 0;
  std::string label;
};

struct Figure {
  std::string name;  // of its files: lower case, digits and hyphens
  std::string title;
  std::string caption;
  std::string origin;   // stamped on the drawing, so that it stays with a copy: "simulated", ...
  std::string subject;  // stamped too, in a comparison
  Axis x;
  Axis y;  // for a map, the colour scale
  std::vector<Series> series;
  std::vector<Mark> marks;
};

// One row for each point, with its series and origin.
std::string to_csv(const Figure& figure);

}  // namespace pufstation::report
