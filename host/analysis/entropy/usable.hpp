#pragma once

#include "host/analysis/entropy/rate.hpp"

namespace pufstation::entropy {

// How many responses could be used if entropy went on falling with the order (Fig. 13).
struct UsableResponses {
  double drop_bits = 0;
  // Both are unset if the drop is within the error of the estimates.
  std::optional<double> as_in_paper;
  std::optional<double> linear_fall;
};

// Unset unless the rates are sound, of an order above 1, and of one bit per response.
std::optional<UsableResponses> usable_responses(const Rates& rates, const Jackknife& jackknife,
                                                std::size_t response_bits);

// From normalised H_{1,1} and H_{k,1}, in bits per response.
UsableResponses extrapolate_drop(double first_order_bits, double bits, std::uint32_t order);

}  // namespace pufstation::entropy
