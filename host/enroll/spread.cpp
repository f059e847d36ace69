#include "host/enroll/spread.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pufstation::enroll {
namespace {

constexpr double kNearlyZero = 1e-9;

// By the ratio of neighbouring terms, which needs no special function and is exact for the
// binomial.
std::vector<double> beta_binomial(std::size_t trials, double mean, double correlation) {
  const double share = std::clamp(mean, kNearlyZero, 1 - kNearlyZero);
  const double contagion = correlation / std::max(1 - correlation, kNearlyZero);
  std::vector<double> chances(trials + 1);
  for (std::size_t count = 0; count < trials; ++count) {
    const auto left = static_cast<double>(trials - count);
    chances[count + 1] =
        chances[count] + std::log(left / static_cast<double>(count + 1) *
                                  (share + contagion * static_cast<double>(count)) /
                                  (1 - share + contagion * (left - 1)));
  }
  const double peak = std::ranges::max(chances);
  for (double& chance : chances) chance = std::exp(chance - peak);
  const double total = std::reduce(chances.begin(), chances.end());
  for (double& chance : chances) chance /= total;
  return chances;
}

double correlation_of_bits(const Spread& spread, std::size_t bits) {
  const double others = std::max(static_cast<double>(bits) - 1, 1.0);
  return std::min(spread.correlation + (spread.clustering - 1) / others, 1.0);
}

}  // namespace

DistanceLaw::Tails::Tails(std::size_t trials, double mean, double correlation)
    : at_most(beta_binomial(trials, mean, correlation)), more_than(trials + 1) {
  std::exclusive_scan(at_most.rbegin(), at_most.rend(), more_than.rbegin(), 0.0);
  std::partial_sum(at_most.begin(), at_most.end(), at_most.begin());
}

DistanceLaw::DistanceLaw(const Spread& spread, std::size_t bits)
    : bits_(bits),
      groups_(std::max(static_cast<double>(bits) / spread.clustering, 1.0)),
      of_bits_(bits, spread.mean, correlation_of_bits(spread, bits)),
      of_groups_(groups_, spread.mean, spread.correlation) {}

double DistanceLaw::at_most(std::size_t differing) const {
  const std::size_t groups_rounded_up = (differing * groups_ + bits_ - 1) / bits_;
  return std::min(std::max(of_bits_.at_most[differing], of_groups_.at_most[groups_rounded_up]),
                  1.0);
}

double DistanceLaw::more_than(std::size_t differing) const {
  return std::max(of_bits_.more_than[differing], of_groups_.more_than[differing * groups_ / bits_]);
}

}  // namespace pufstation::enroll
