#include "host/analysis/entropy/jackknife.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <numeric>

namespace pufstation::entropy {
namespace {

constexpr std::size_t kMostGroups = 10;
// The jackknife finds a bias that falls as 1 / boards. That of a wide symbol falls more slowly;
// this multiple covers any that falls at least as fast as the cube root.
constexpr double kBiasAllowance = 3;

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace

Interval Interval::limited(double least, double most) const {
  return {std::clamp(low, least, most), std::clamp(high, least, most)};
}

Figure operator-(const Figure& first, const Figure& second) {
  Figure difference{first.value - second.value, first.shifts,
                    std::hypot(first.least_error, second.least_error),
                    first.slack_below + second.slack_above, first.slack_above + second.slack_below};
  std::ranges::transform(first.shifts, second.shifts, difference.shifts.begin(), std::minus());
  return difference;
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
    figure.least_error = std::abs(transform(per_board.front()) - transform(per_board.back())) / 2;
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
  constexpr double kNormalQuantile = 1.96;
  double margin = kNormalQuantile * figure.least_error;
  if (!windows_.empty()) {
    const double mean_shift = mean_of(figure.shifts);
    std::vector<double> squares = figure.shifts;
    for (double& shift : squares) shift = std::pow(shift - mean_shift, 2);
    const boost::math::students_t student(static_cast<double>(windows_.size() - 1));
    margin = std::max(margin, quantile(student, 0.975) * std::sqrt(leverage() * mean_of(squares)));
  }
  const double correction = -kBiasAllowance * bias(figure);
  return {figure.value + std::min(correction, -figure.slack_below) - margin,
          figure.value + std::max(correction, figure.slack_above) + margin};
}

}  // namespace pufstation::entropy
