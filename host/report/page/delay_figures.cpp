#include <fmt/core.h>

#include <algorithm>

#include "host/report/page/figure_list.hpp"

namespace pufstation::report {
namespace {

using Point = api::DelayPoint;
using RowOf = std::vector<double> (*)(const Point&);

std::vector<double> entropy_rate(const Point& at) {
  return row_with(at.delay(), or_nan(at.has_entropy_rate(), at.entropy_rate()),
                  at.has_entropy_rate_interval(), at.entropy_rate_interval());
}

std::vector<double> voted_error(const Point& at) {
  return row_with(at.delay(), at.voted_error(), at.has_voted_error_interval(),
                  at.voted_error_interval());
}

std::vector<double> net_rate(const Point& at) {
  return row_with(at.delay(), or_nan(at.has_net_rate(), at.net_rate()), at.has_net_rate_interval(),
                  at.net_rate_interval());
}

std::vector<double> cloning_error(const Point& at) {
  return row_with(at.delay(), or_nan(at.has_cloning_error(), at.cloning_error()),
                  at.has_cloning_error_interval(), at.cloning_error_interval());
}

// "sweep (gray)": the kind of challenges is what sets two sweeps apart.
std::string name_of(const FigureList& figures, const Subject& subject) {
  const std::string& kind = subject.sweep->provenance().challenge_kind();
  if (!kind.starts_with("random") && !kind.starts_with("gray")) return figures.label(subject, "");
  return figures.label(subject, kind.starts_with("gray") ? "Gray challenges" : "random challenges");
}

void add_against_delay(FigureList& figures, Figure figure, RowOf row_of) {
  double least = INFINITY;
  double most = 0;
  for (const auto& [subject, index] : figures.entries()) {
    if (!subject.sweep) continue;
    Series curve{.name = name_of(figures, subject), .style = Style::kInterval, .colour = index};
    for (const Point& point : subject.sweep->delays()) {
      curve.rows.push_back(row_of(point));
      least = std::min<double>(least, point.delay());
      most = std::max<double>(most, point.delay());
    }
    if (figure.marks.empty() && subject.sweep->has_best_delay()) {
      const std::uint32_t best = subject.sweep->best_delay();
      figure.marks.push_back(
          {true, static_cast<double>(best), fmt::format("best delay: {}", best)});
      if (figures.is_comparison())
        figure.caption += " The best delay marked is that of " + subject.name + ".";
    }
    figure.series.push_back(std::move(curve));
  }
  figure.x = {"Delay (taps)", "delay", least - 0.5, most + 0.5, true};
  figure.caption += " Bars are 95 % intervals.";
  figures.add_shared(std::move(figure));
}

}  // namespace

void add_delay_figures(FigureList& figures) {
  add_against_delay(figures,
                    {.name = "delay-net-rate",
                     .title = "Net rate against delay",
                     .caption = "The entropy rate, less what it costs to correct the voted error. "
                                "The best delay maximises it.",
                     .y = {"Net rate (bits per response bit)", "net_rate"}},
                    net_rate);
  add_against_delay(figures,
                    {.name = "delay-entropy-rate",
                     .title = "Entropy rate against delay",
                     .caption = "An upper bound on how unpredictable the responses are.",
                     .y = {"Entropy rate (bits per response bit)", "entropy_rate", 0}},
                    entropy_rate);
  add_against_delay(figures,
                    {.name = "delay-voted-error",
                     .title = "Voted error against delay",
                     .caption = "The distance between two rounds of one board, after voting.",
                     .y = {"Voted error (share of bits)", "voted_error", 0}},
                    voted_error);
  add_against_delay(figures,
                    {.name = "delay-cloning-error",
                     .title = "Cloning error against delay",
                     .caption = "The error rate whose binary entropy equals the net rate. "
                                "One half is ideal.",
                     .y = {"Cloning error (share of bits)", "cloning_error", 0, 0.5}},
                    cloning_error);
}

}  // namespace pufstation::report
