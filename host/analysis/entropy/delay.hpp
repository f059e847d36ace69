// The choice of a delay (Fig. 12 to 15): entropy rises with it, and so does noise.
#pragma once

#include "host/analysis/entropy/usable.hpp"

namespace pufstation::entropy {

struct DelayPoint {
  std::uint32_t delay = 0;
  Rates rates;
  std::optional<UsableResponses> usable;
  double voted_error = 0;
  Interval voted_error_interval;
  // The entropy rate less h(voted error), which helper data gives away.
  std::optional<Figure> net_rate;
  std::optional<Interval> net_rate_interval;
};

DelayPoint make_delay_point(std::uint32_t delay, Rates rates,
                            const std::vector<double>& voted_error_per_board,
                            const Jackknife& jackknife, std::size_t response_bits);

struct DelayChoice {
  std::uint32_t best = 0;
  std::vector<std::uint32_t> tied;  // others that cannot be told from it
  bool at_edge = false;
};

// From points in ascending order. Unset if any lacks a net rate.
std::optional<DelayChoice> choose_delay(std::span<const DelayPoint> points,
                                        const Jackknife& jackknife);

// The taps worth a closer look: the best, those tied with it, and their neighbours in [1, taps].
std::vector<std::uint32_t> delays_to_refine(std::uint32_t best, std::span<const std::uint32_t> tied,
                                            std::span<const std::uint32_t> swept,
                                            std::uint32_t taps);

}  // namespace pufstation::entropy
