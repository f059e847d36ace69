#include "host/analysis/entropy/usable.hpp"

namespace pufstation::entropy {

UsableResponses extrapolate_drop(double first_order_bits, double bits, std::uint32_t order) {
  const double drop = first_order_bits - bits;
  // H_{k,1} is a mean over k responses, so conditional entropy falls twice as fast as it does.
  return {drop, first_order_bits * order / drop, first_order_bits * (order - 1) / (2 * drop)};
}

std::optional<UsableResponses> usable_responses(const Rates& rates, const Jackknife& jackknife,
                                                std::size_t response_bits) {
  const Symbols symbols = rates.chosen.symbols;
  if (symbols.order == 1 || symbols.width > 1) return std::nullopt;
  if (!rates.chosen.is_sound() || !rates.first_order.is_sound()) return std::nullopt;
  const auto width = static_cast<double>(response_bits);
  const Figure& first = *rates.first_order.per_bit;
  const Figure drop = first - *rates.chosen.per_bit;
  // Responses after the last whole group count at order 1 only, and must not pass for a drop.
  const double margin = drop.value - jackknife.interval(drop).low;
  if (std::min(drop.value, rates.matched_drop) <= margin)
    return UsableResponses{width * drop.value};
  return extrapolate_drop(width * first.value, width * rates.chosen.per_bit->value, symbols.order);
}

}  // namespace pufstation::entropy
