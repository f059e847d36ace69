#include "host/analysis/entropy/jackknife.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <numeric>

namespace pufstation::entropy {
namespace {

constexpr std::size_t kMostGroups = 10;
constexpr double kNormalQuantile = 1.96;
// The jackknife finds a bias that falls as 1 / boards. That of a wide symbol falls more slowly;
// this multiple covers any that falls at least as fast as the cube root.
constexpr double kBiasAllowance = 3;

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double squared_deviations(const std::vector<double>& values) {
  const double mean = mean_of(values);
  double sum = 0;
  for (const double value : values) sum += std::pow(value - mean, 2);
  return sum;
}

double student_quantile(std::size_t observations) {
  return quantile(boost::math::students_t(static_cast<double>(observations - 1)), 0.975);
}

}  // namespace

Interval Interval::limited(double least, double most) const {
  return {std::clamp(low, least, most), std::clamp(high, least, most)};
}

Figure operator-(const Figure& first, const Figure& second) {
  const auto less = [](std::vector<double> values, const std::vector<double>& others) {
    values.resize(std::max(values.size(), others.size()));
    for (std::size_t at = 0; at < others.size(); ++at) values[at] -= others[at];
    return values;
  };
  return {first.value - second.value,
          less(first.shifts, second.shifts),
          less(first.batches, second.batches),
          std::hypot(first.other_error, second.other_error),
          first.slack_below + second.slack_above,
          first.slack_above + second.slack_below};
}

Jackknife::Jackknife(std::size_t boards) : boards_(boards) {
  if (boards < 3) return;
  const std::size_t group = (boards + kMostGroups - 1) / kMostGroups;
  for (std::size_t first = 0; first < boards; first += group) {
    windows_.push_back({(first + group) % boards, boards - group});
  }
}

Figure Jackknife::of_mean(const std::vector<double>& per_board, double (*transform)(double)) const {
  Figure figure{.value = transform(mean_of(per_board))};
  for (const Window& window : windows_) {
    std::vector<double> kept = per_board;
    std::ranges::rotate(kept, kept.begin() + static_cast<std::ptrdiff_t>(window.first));
    kept.resize(window.count);
    figure.shifts.push_back(transform(mean_of(kept)) - figure.value);
  }
  if (windows_.empty()) {
    const double error = std::abs(transform(per_board.front()) - transform(per_board.back())) / 2;
    figure.other_error = error * student_quantile(2) / kNormalQuantile;
  }
  return figure;
}

double Jackknife::leverage() const {
  return static_cast<double>(windows_[0].count) / static_cast<double>(boards_ - windows_[0].count);
}

double Jackknife::bias(const Figure& figure) const {
  return windows_.empty() ? 0 : leverage() * mean_of(figure.shifts);
}

Interval Jackknife::interval(const Figure& figure) const {
  double margin = kNormalQuantile * figure.other_error;
  if (const std::size_t groups = windows_.size(); groups > 0) {
    const double variance =
        leverage() * squared_deviations(figure.shifts) / static_cast<double>(groups);
    margin = std::hypot(margin, student_quantile(groups) * std::sqrt(variance));
  }
  if (const std::size_t batches = figure.batches.size(); batches > 1) {
    const double variance = squared_deviations(figure.batches) / static_cast<double>(batches - 1);
    margin = std::hypot(margin, student_quantile(batches) * std::sqrt(variance));
  }
  const double correction = -kBiasAllowance * bias(figure);
  return {figure.value + std::min(correction, -figure.slack_below) - margin,
          figure.value + std::max(correction, figure.slack_above) + margin};
}

}  // namespace pufstation::entropy
