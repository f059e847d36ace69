#pragma once

#include <cmath>

#include "host/report/page/figure.hpp"
#include "host/report/page/findings.hpp"

namespace pufstation::report {

// As many as colours and dashes can tell apart.
inline constexpr std::size_t kMostDrawnSubjects = 8;

// Collects the figures of a report. One without a point to draw is dropped.
class FigureList {
 public:
  // `index` is the subject's colour in every figure.
  struct Entry {
    const Subject& subject;
    std::size_t index;
  };

  // Of a longer sweep, it draws designs at even steps.
  explicit FigureList(const Findings& findings);

  const Findings& findings() const { return findings_; }
  const std::vector<Entry>& entries() const { return entries_; }
  bool is_comparison() const { return entries_.size() > 1; }
  // What to call a series in a figure that all subjects share.
  std::string label(const Subject& subject, const std::string& what) const;

  void add_shared(Figure figure);
  void add_own(const Entry& entry, Figure figure);
  std::vector<Figure> take() { return std::move(figures_); }

 private:
  void add(Figure figure);

  const Findings& findings_;
  std::vector<Entry> entries_;
  std::vector<Figure> figures_;
};

inline double or_nan(bool is_defined, double value) { return is_defined ? value : NAN; }

// x, y, low and high, for Style::kInterval.
inline std::vector<double> row_with(double x, double y, bool has_interval,
                                    const api::Interval& interval) {
  return {x, y, or_nan(has_interval, interval.low()), or_nan(has_interval, interval.high())};
}

// Rows (1, first value), (2, second value), ...
template <class Values>
std::vector<std::vector<double>> numbered_rows(const Values& values) {
  std::vector<std::vector<double>> rows;
  rows.reserve(values.size());
  for (const double value : values) rows.push_back({static_cast<double>(rows.size() + 1), value});
  return rows;
}

// An axis over 1..count with a margin.
Axis counting_axis(std::string label, std::string column, std::size_t count);

void add_delay_figures(FigureList& figures);
void add_bitflip_figures(FigureList& figures);
void add_quality_figures(FigureList& figures);
void add_entropy_figures(FigureList& figures);
void add_chip_figures(FigureList& figures);

// Every figure that the findings support, in the order of the page.
std::vector<Figure> make_figures(const Findings& findings);

}  // namespace pufstation::report
