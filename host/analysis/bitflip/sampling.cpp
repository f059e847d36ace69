#include "host/analysis/bitflip/sampling.hpp"

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <map>

namespace pufstation::bitflip {
namespace {

constexpr double kTail = 0.025;
constexpr double kNormalQuantile = 1.959963984540054;

using Binomial = boost::math::binomial_distribution<double>;

// Positions and boards ask the same slow question thousands of times.
template <class Compute>
double remembered(std::uint64_t argument, Compute compute) {
  constexpr std::size_t kMostRemembered = 4096;
  thread_local std::map<std::uint64_t, double> answers;
  if (answers.size() > kMostRemembered) answers.clear();
  const auto known = answers.find(argument);
  return known != answers.end() ? known->second : answers[argument] = compute();
}

}  // namespace

Figure rescaled(const Figure& figure, double offset, double factor) {
  Figure result{offset + factor * figure.value, std::nullopt, offset + factor * figure.ideal};
  if (figure.interval) {
    const auto [low, high] = std::minmax(
        {offset + factor * figure.interval->low, offset + factor * figure.interval->high});
    result.interval = Range{low, high};
  }
  return result;
}

double squared_half_width(double sum_of_squared_errors, std::size_t count) {
  if (count < 2) return 0;
  const auto freedom = static_cast<double>(count - 1);
  const double student = remembered(
      count, [&] { return boost::math::quantile(boost::math::students_t(freedom), kTail); });
  return student * student * sum_of_squared_errors * (freedom + 1) / freedom;
}

Range wilson_interval(double share, double trials) {
  const double pull = kNormalQuantile * kNormalQuantile / trials;
  const double centre = (share + pull / 2) / (1 + pull);
  const double half = std::sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull);
  return {std::max(0.0, centre - half), std::min(1.0, centre + half)};
}

double fair_deviation(std::uint64_t trials) {
  return remembered(trials, [&] { return binomial_chance(trials / 2, trials - 1, 0.5) / 2; });
}

Range fair_range(std::uint64_t trials) {
  const auto tosses = static_cast<double>(trials);
  const double low = remembered(
      trials, [&] { return boost::math::quantile(Binomial(tosses, 0.5), kTail) / tosses; });
  return {low, 1 - low};
}

double quantile(std::span<const double> ascending, double share) {
  const double rank = share * static_cast<double>(ascending.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  const std::size_t above = std::min(below + 1, ascending.size() - 1);
  return std::lerp(ascending[below], ascending[above], rank - static_cast<double>(below));
}

Figure percentile_of(std::span<const double> ascending, unsigned percent, std::uint64_t trials) {
  const double share = percent / 100.0;
  const Binomial below(static_cast<double>(ascending.size()), share);
  const std::uint64_t key = 100 * ascending.size() + percent;
  const double low = remembered(
      key, [&] { return cdf(below, 0) > kTail ? -1 : boost::math::quantile(below, kTail); });
  const double high = remembered(key, [&] { return boost::math::quantile(below, 1 - kTail); });
  const auto tosses = static_cast<double>(trials);
  const double ideal = remembered(100 * trials + percent, [&] {
    return boost::math::quantile(Binomial(tosses, 0.5), share) / tosses;
  });
  const auto at_rank = [&](double rank) {
    if (rank < 0) return 0.0;
    return rank < below.trials() ? ascending[static_cast<std::size_t>(rank)] : 1.0;
  };
  return {quantile(ascending, share), Range{at_rank(low), at_rank(high)}, ideal};
}

double binomial_chance(std::size_t successes, std::size_t trials, double chance) {
  return boost::math::pdf(Binomial(static_cast<double>(trials), chance),
                          static_cast<double>(successes));
}

}  // namespace pufstation::bitflip
