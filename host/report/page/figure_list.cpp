#include "host/report/page/figure_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace pufstation::report {

FigureList::FigureList(const Findings& findings) : findings_(findings) {
  const std::size_t all = findings.subjects.size();
  const std::size_t drawn = std::min(all, kMostDrawnSubjects);
  for (std::size_t index = 0; index < drawn; ++index) {
    const std::size_t chosen = index == 0 ? 0 : index * (all - 1) / (drawn - 1);
    entries_.push_back({findings.subjects[chosen], index});
  }
}

std::string FigureList::label(const Subject& subject, const std::string& what) const {
  if (!is_comparison()) return what.empty() ? subject.name : what;
  const bool origins_differ = std::ranges::any_of(
      entries_, [&](const Entry& entry) { return entry.subject.origin != subject.origin; });
  const std::string name =
      origins_differ ? fmt::format("{} ({})", subject.name, subject.origin) : subject.name;
  return what.empty() ? name : fmt::format("{}: {}", name, what);
}

void FigureList::add_shared(Figure figure) {
  std::set<std::string> origins;
  for (const Entry& entry : entries_) origins.insert(entry.subject.origin);
  figure.origin = fmt::format("{}", fmt::join(origins, "; "));
  add(std::move(figure));
}

void FigureList::add_own(const Entry& entry, Figure figure) {
  figure.origin = entry.subject.origin;
  if (is_comparison()) {
    figure.name += fmt::format("-{}", entry.index + 1);
    figure.title += ": " + entry.subject.name;
    figure.subject = entry.subject.name;
  }
  add(std::move(figure));
}

void FigureList::add(Figure figure) {
  std::erase_if(figure.series, [](const Series& series) {
    return std::ranges::none_of(series.rows, [](const auto& row) { return std::isfinite(row[1]); });
  });
  if (!figure.series.empty()) figures_.push_back(std::move(figure));
}

Axis counting_axis(std::string label, std::string column, std::size_t count) {
  const double last = static_cast<double>(count);
  const double margin = std::max(0.6, last / 80);
  return {std::move(label), std::move(column), 1 - margin, last + margin, true};
}

std::vector<Figure> make_figures(const Findings& findings) {
  FigureList figures(findings);
  add_delay_figures(figures);
  add_bitflip_figures(figures);
  add_quality_figures(figures);
  add_entropy_figures(figures);
  add_chip_figures(figures);
  return figures.take();
}

}  // namespace pufstation::report
