#include "host/analysis/entropy/delay.hpp"

#include <set>

#include "host/analysis/entropy/binary.hpp"

namespace pufstation::entropy {

DelayPoint make_delay_point(std::uint32_t delay, Rates rates,
                            const std::vector<double>& voted_error_per_board,
                            const Jackknife& jackknife, std::size_t response_bits) {
  const Figure error = jackknife.of_mean(voted_error_per_board, [](double mean) { return mean; });
  const auto usable = usable_responses(rates, jackknife, response_bits);
  DelayPoint point{delay, std::move(rates), usable, error.value,
                   jackknife.interval(error).limited(0, 1)};
  const Rate& rate = point.rates.chosen;
  const Figure cost = jackknife.of_mean(voted_error_per_board, binary_entropy);
  if (rate.per_bit) point.net_rate = *rate.per_bit - cost;
  if (rate.interval) {
    // It reaches no further than its two terms can, each within its own limits.
    const Interval costs = jackknife.interval(cost).limited(0, 1);
    point.net_rate_interval =
        jackknife.interval(*point.net_rate)
            .limited(rate.interval->low - costs.high, rate.interval->high - costs.low);
  }
  return point;
}

std::optional<DelayChoice> choose_delay(std::span<const DelayPoint> points,
                                        const Jackknife& jackknife) {
  if (!std::ranges::all_of(points, [](const auto& point) { return point.net_rate.has_value(); })) {
    return std::nullopt;
  }
  const DelayPoint& best = *std::ranges::max_element(
      points, {}, [](const auto& point) { return point.net_rate->value; });
  DelayChoice choice{best.delay, {}, &best == &points.front() || &best == &points.back()};
  for (const DelayPoint& other : points) {
    if (&other != &best && jackknife.interval(*best.net_rate - *other.net_rate).low <= 0) {
      choice.tied.push_back(other.delay);
    }
  }
  return choice;
}

std::vector<std::uint32_t> delays_to_refine(std::uint32_t best, std::span<const std::uint32_t> tied,
                                            std::span<const std::uint32_t> swept,
                                            std::uint32_t taps) {
  std::set<std::uint32_t> delays(tied.begin(), tied.end());
  // The peak may lie anywhere short of the next delays that were swept, or of the last tap.
  const auto at = std::ranges::find(swept, best);
  const std::uint32_t first = at == swept.begin() ? 1 : std::min(at[-1] + 1, best - 1);
  const std::uint32_t last = at + 1 == swept.end() ? taps : std::max(at[1] - 1, best + 1);
  for (std::uint32_t delay = first; delay <= last; ++delay) {
    delays.insert(delay);
  }
  return {delays.begin(), delays.end()};
}

}  // namespace pufstation::entropy
