#include "host/report/page/plot_script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cmath>
#include <set>

#include "host/base/text.hpp"

namespace pufstation::report {
namespace {

// Okabe and Ito's colours, which readers with any common colour blindness can tell apart. Markers
// differ too, for print in grey.
constexpr std::array<std::string_view, kColours> kPalette = {"0072B2", "D55E00", "009E73", "CC79A7",
                                                             "E69F00", "56B4E9", "000000"};
constexpr std::array<int, 6> kMarkers = {7, 5, 9, 13, 11, 6};
constexpr std::size_t kMostLegendBytes = 44;
constexpr std::size_t kMostVectorCells = 1024;

constexpr std::string_view kHouseStyle = R"(reset session
set encoding utf8
set border 3 linewidth 1 linecolor rgb '#333333'
set tics out nomirror scale 0.6
set xtics offset 0, 0.3
set ytics offset 0.5, 0
set xlabel offset 0, 0.8
set ylabel offset 0.5, 0
set format xy '%h'
set grid ytics linetype 1 linewidth 0.6 linecolor rgb '#E4E4E4'
set key below horizontal Left reverse samplen 2 width -1 height 1
set tmargin 2.4
set rmargin 3
set errorbars 0.5
)";

std::string colour_of(const Series& series, std::string_view transparency = "") {
  const std::string_view rgb = series.colour == kGrey    ? "8A8A8A"
                               : series.colour == kBlack ? "000000"
                                                         : kPalette[series.colour % kColours];
  return fmt::format("linecolor rgb '#{}{}'", transparency, rgb);
}

// Long names, such as paths, differ at their end.
std::string shortened(const std::string& name) {
  if (name.size() <= kMostLegendBytes) return name;
  std::size_t cut = name.size() - kMostLegendBytes;
  while (cut < name.size() && (name[cut] & 0xC0) == 0x80) ++cut;  // not inside a character
  return "..." + name.substr(cut);
}

std::string legend_entry(const Series& series) {
  if (!series.in_legend) return "notitle";
  return "title " + plot_string(shortened(series.name)) + " noenhanced";
}

std::string plot_clause(const Series& series, const std::string& data) {
  const std::string colour = colour_of(series);
  const std::string title = legend_entry(series);
  const bool dashed = series.dashed || (series.colour >= kColours && series.colour < kGrey);
  const std::string line = fmt::format("{} linewidth 1.8 dashtype {}", colour, dashed ? 2 : 1);
  const std::string marker =
      fmt::format("pointtype {} pointsize {}", kMarkers[series.colour % kGrey % kMarkers.size()],
                  series.rows.size() > 60 ? 0.35 : 0.6);
  switch (series.style) {
    case Style::kLine:
      return fmt::format("{} with lines {} {}", data, line, title);
    case Style::kFaintLine:
      return fmt::format("{} with lines {} linewidth 0.7 {}", data, colour_of(series, "A0"), title);
    case Style::kPoints:
      return fmt::format("{} with points {} {} {}", data, colour, marker, title);
    case Style::kCurve:
      return fmt::format("{} with linespoints {} {} {}", data, line, marker, title);
    case Style::kInterval:
      return fmt::format(
          // yerrorbars would blank a disc around each point, and with it a short bar.
          "{0} using 1:3:(0):($4-$3) with vectors heads size screen 0.005, 90 fixed {1} notitle, "
          "{0} using 1:2 with linespoints {2} {3} {4}",
          data, colour, line, marker, title);
    case Style::kBand:
      return fmt::format("{} using 1:3:4 with filledcurves {} {} {}", data, colour,
                         "fillstyle transparent solid 0.22 noborder", title);
    case Style::kBars:
      return fmt::format("{} with boxes {} fillstyle transparent solid 0.7 noborder {}", data,
                         colour, title);
    default:
      return fmt::format(
          "{0} using 1:4:3:6:5:(0.66) with candlesticks {1} fillstyle solid 0.35 {2} "
          "whiskerbars 0.6, "
          "{0} using 1:2:2:2:2:(0.66) with candlesticks linecolor rgb '#000000' notitle",
          data, colour, title);
  }
}

std::string axis_commands(char name, const Axis& axis, double least, double most) {
  const auto bound = [](std::optional<double> value) {
    return value ? fmt::format("{}", *value) : "*";
  };
  std::string text = fmt::format("set {0}label {1}\nset {0}range [{2}:{3}]\n", name,
                                 plot_string(axis.label), bound(axis.low), bound(axis.high));
  if (axis.logarithmic)
    return text + fmt::format("set logscale {} 2\nset format {} '%.0f'\n", name, name);
  if (axis.whole && axis.high.value_or(most) - axis.low.value_or(least) <= 21) {
    text += fmt::format("set {}tics 1\n", name);
  }
  return text;
}

std::string mark_commands(const std::vector<Mark>& marks) {
  std::string text;
  std::set<std::string> labelled;
  for (const Mark& mark : marks) {
    text += mark.vertical
                ? fmt::format("set arrow from first {0}, graph 0 to first {0}, graph 1", mark.at)
                : fmt::format("set arrow from graph 0, first {0} to graph 1, first {0}", mark.at);
    text += " nohead back dashtype 3 linewidth 1.2 linecolor rgb '#444444'\n";
    if (mark.label.empty() || !labelled.insert(mark.label).second) continue;
    text += fmt::format("set label {} noenhanced front textcolor rgb '#333333' at ",
                        plot_string(mark.label));
    text += mark.vertical ? fmt::format("first {}, graph 1 center offset 0, 0.6\n", mark.at)
                          : fmt::format("graph 1, first {} right offset 0, 0.6\n", mark.at);
  }
  return text;
}

std::string curve_commands(const Figure& figure) {
  std::string text;
  std::vector<std::string> clauses;
  double least = INFINITY;
  double most = -INFINITY;
  for (const Series& series : figure.series) {
    const std::string data = fmt::format("$series{}", clauses.size());
    text += data + " << END\n";
    for (const std::vector<double>& row : series.rows) {
      text += fmt::format("{:.7g}\n", fmt::join(row, " "));
      least = std::min(least, row.front());
      most = std::max(most, row.front());
    }
    text += "END\n";
    clauses.push_back(plot_clause(series, data));
  }
  return text + axis_commands('x', figure.x, least, most) +
         axis_commands('y', figure.y, 0, INFINITY) + mark_commands(figure.marks) +
         fmt::format("set boxwidth 1 relative\nplot {}\n", fmt::join(clauses, ", "));
}

std::string map_commands(const Figure& figure) {
  const std::vector<std::vector<double>>& cells = figure.series.front().rows;
  const std::size_t columns = std::min(
      cells.size(),
      std::bit_ceil(static_cast<std::size_t>(std::sqrt(2.0 * static_cast<double>(cells.size())))));
  const std::size_t rows = (cells.size() + columns - 1) / columns;
  std::string text = "$cells << END\n";
  for (std::size_t at = 0; at < rows * columns; ++at) {
    const double value = at < cells.size() ? cells[at][1] : NAN;
    text += fmt::format("{} {} {:.5g}\n", at % columns + 1, at - at % columns, value);
  }
  const double half_row = static_cast<double>(columns) / 2;
  const Axis across{.label = figure.x.label + ", within its row",
                    .low = 0.5,
                    .high = static_cast<double>(columns) + 0.5,
                    .whole = true};
  const Axis down{.label = "Positions in earlier rows",
                  .low = static_cast<double>(rows * columns) - half_row,
                  .high = -half_row};
  text += "END\n" + axis_commands('x', across, 0, 0) + axis_commands('y', down, 0, 0);
  text += fmt::format("set ytics {}\nset cblabel {}\nset cbrange [{}:{}]\n",
                      columns * std::bit_ceil((rows + 7) / 8), plot_string(figure.y.label),
                      *figure.y.low, *figure.y.high);
  // A few cells are drawn as shapes, which stay sharp. Many are one picture.
  const std::string style = cells.size() > kMostVectorCells
                                ? "using 1:2:3 with image"
                                : fmt::format(
                                      "using 1:2:(0.5):({}):3 with boxxyerror linecolor "
                                      "palette fillstyle solid 1 noborder",
                                      half_row);
  return text +
         "set palette defined (0 '#0072B2', 1 '#F4F4F4', 2 '#D55E00') maxcolors 63\n"
         "unset grid\nunset rmargin\nset border 15 front\nplot $cells " +
         style + " notitle\n";
}

}  // namespace

// Backquotes run commands and @ expands macros, both before a string is read. Octal escapes are
// decoded after that, so only letters and spaces are written as they are.
std::string plot_string(std::string_view text) {
  std::string quoted = "\"";
  char previous = 0;
  for (const char letter : printable(text)) {
    // gnuplot copies "&#x" into an SVG unescaped; a zero-width space parts it.
    if (previous == '&' && letter == '#') quoted += R"(\342\200\213)";
    const auto byte = static_cast<unsigned char>(letter);
    quoted += std::isalpha(byte) != 0 || letter == ' ' ? std::string(1, letter)
                                                       : fmt::format("\\{:03o}", byte);
    previous = letter;
  }
  return quoted + '"';
}

std::string plot_script(const Figure& figure, std::string_view stem) {
  const bool is_map = figure.series.front().style == Style::kMap;
  return fmt::format(
      "{}set label {} noenhanced at screen 0.99, 0.97 right textcolor rgb '#555555'\n"
      "set terminal svg size 680, 440 dynamic font 'Helvetica,14' background '#FFFFFF' name 'f{}'\n"
      "set output '{}.svg'\n{}"
      "set terminal pdfcairo size 5.1in, 3.3in font 'Helvetica,12'\n"
      "set output '{}.pdf'\nreplot\nunset output\n",
      kHouseStyle,
      plot_string(figure.subject.empty() ? figure.origin
                                         : shortened(figure.subject) + ": " + figure.origin),
      stem, stem, is_map ? map_commands(figure) : curve_commands(figure), stem);
}

}  // namespace pufstation::report
