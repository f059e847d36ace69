#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace pufstation::bitflip {

// Holds 95 %.
struct Range {
  double low = 0;
  double high = 0;
};

// A score. Its value is NaN where it is undefined, and it has no interval if the sample is too
// small to give one.
struct Figure {
  double value = 0;
  std::optional<Range> interval;
  double ideal = 0;  // what an ideal PUF is expected to score on such a sample
};

// offset + factor * figure.
Figure rescaled(const Figure& figure, double offset, double factor);

// The square of the half width of Student's interval around the mean of `count` independent
// parts, given the sum of the squares of their shares in that mean's error. 0 for a single part.
double squared_half_width(double sum_of_squared_errors, std::size_t count);

Range wilson_interval(double share, double trials);

// Of the share of heads in `trials` fair tosses: the expected distance from 1/2, and the range.
double fair_deviation(std::uint64_t trials);
Range fair_range(std::uint64_t trials);

// Interpolated between ranks, as NumPy's percentile does.
double quantile(std::span<const double> ascending, double share);

// A percentile between the extremes of a sample of shares, each of `trials` trials. Its interval
// comes from ranks alone, and reaches to 0 or 1 where the sample is too small to bound it.
Figure percentile_of(std::span<const double> ascending, unsigned percent, std::uint64_t trials);

double binomial_chance(std::size_t successes, std::size_t trials, double chance);

}  // namespace pufstation::bitflip
