#include <fmt/core.h>

#include <algorithm>

#include "host/report/page/figure_list.hpp"

namespace pufstation::report {
namespace {

using Curve = google::protobuf::RepeatedPtrField<api::SymbolSizePoint>;

// One run shows its control and the estimate before normalising too.
void add_symbol_sizes(FigureList& figures, Figure figure,
                      const Curve& (api::AnalyzeEntropyResult::*curve_of)() const) {
  std::size_t widest = 0;
  for (const auto& [subject, index] : figures.entries()) {
    if (!subject.entropy || ((*subject.entropy).*curve_of)().size() < 2) continue;
    Series rate{
        .name = figures.label(subject, "normalised"), .style = Style::kCurve, .colour = index};
    Series raw{.name = "as estimated", .style = Style::kCurve, .colour = 1};
    Series fair{.name = "fair bits, as estimated", .colour = kGrey, .dashed = true};
    for (const api::SymbolSizePoint& at : ((*subject.entropy).*curve_of)()) {
      const double x = at.symbol_bits();
      rate.rows.push_back({x, or_nan(at.has_entropy_rate(), at.entropy_rate())});
      raw.rows.push_back({x, or_nan(at.has_raw_rate(), at.raw_rate())});
      fair.rows.push_back({x, or_nan(at.has_fair_rate(), at.fair_rate())});
      widest = std::max<std::size_t>(widest, at.symbol_bits());
    }
    figure.series.push_back(rate);
    if (!figures.is_comparison()) figure.series.insert(figure.series.end(), {raw, fair});
  }
  figure.x = counting_axis(figure.x.label, figure.x.column, widest);
  figure.y = {"Entropy rate (bits per response bit)", "entropy_rate"};
  figures.add_shared(std::move(figure));
}

Figure convergence(const api::AnalyzeConvergenceResult& result) {
  Figure figure{
      .name = "convergence",
      .title = "Convergence with boards",
      .caption = fmt::format("Each estimator on {}-bit symbols, not normalised. A curve that still "
                             "moves at its right end needs more boards.",
                             result.order() * result.bits_per_response()),
      .x = {.label = "Boards used", .column = "boards", .logarithmic = true},
      .y = {"Estimate (bits per response bit)", "raw_rate", 0, 1.2}};
  for (const api::ConvergenceCurve& curve : result.curves()) {
    Series series{
        .name = curve.estimator(), .style = Style::kCurve, .colour = figure.series.size()};
    for (const api::ConvergencePoint& at : curve.points()) {
      series.rows.push_back(
          {static_cast<double>(at.boards()), or_nan(at.has_raw_rate(), at.raw_rate())});
    }
    if (series.rows.size() > 1) figure.series.push_back(std::move(series));
  }
  return figure;
}

}  // namespace

void add_entropy_figures(FigureList& figures) {
  add_symbol_sizes(figures,
                   {.name = "entropy-by-order",
                    .title = "Entropy rate against order",
                    .caption = "A symbol takes one bit from each of k consecutive responses. A "
                               "falling normalised curve means that they depend on each other.",
                    .x = {"Order k (responses in a symbol)", "order"}},
                   &api::AnalyzeEntropyResult::by_order);
  add_symbol_sizes(figures,
                   {.name = "entropy-by-symbol-size",
                    .title = "Convergence with symbol size",
                    .caption = "A symbol takes several bits of one response. Where the estimate "
                               "for fair bits leaves 1, the boards are too few.",
                    .x = {"Symbol size (bits)", "symbol_bits"}},
                   &api::AnalyzeEntropyResult::by_symbol_size);
  for (const FigureList::Entry& entry : figures.entries()) {
    if (entry.subject.convergence) figures.add_own(entry, convergence(*entry.subject.convergence));
  }
}

}  // namespace pufstation::report
