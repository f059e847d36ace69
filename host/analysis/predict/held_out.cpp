#include "host/analysis/predict/held_out.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>
#include <string_view>
#include <unordered_set>

#include "host/bits/byte_text.hpp"

namespace pufstation::predict {

HeldOutError summarise_errors(std::span<const double> by_challenge,
                              std::size_t bits_per_challenge) {
  const std::size_t count = by_challenge.size();
  const std::size_t batches = std::min<std::size_t>(20, count);
  const auto mean_of = [](std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  };
  const double error = mean_of(by_challenge);
  double squares = 0;
  for (std::size_t batch = 0; batch < batches; ++batch) {
    const std::size_t first = batch * count / batches;
    const double mean = mean_of(by_challenge.subspan(first, (batch + 1) * count / batches - first));
    squares += (mean - error) * (mean - error);
  }
  const double student = quantile(boost::math::students_t(static_cast<double>(batches - 1)), 0.975);
  // No errors in n bits still allows a rate of 3 / n.
  const double margin =
      std::max(student * std::sqrt(squares / static_cast<double>(batches * (batches - 1))),
               3 / static_cast<double>(count * bits_per_challenge));
  return {.error = error,
          .low = std::max(0.0, error - margin),
          .high = std::min(1.0, error + margin),
          .held_out_challenges = count};
}

std::vector<std::size_t> first_occurrences(const BitMatrix& challenges) {
  std::vector<std::size_t> indices;
  std::unordered_set<std::string_view> seen(challenges.rows());
  for (std::size_t index = 0; index < challenges.rows(); ++index) {
    const ByteSpan row = challenges.row(index);
    if (row.empty() || seen.insert(as_text(row)).second) {
      indices.push_back(index);
    }
  }
  return indices;
}

}  // namespace pufstation::predict
