#include "host/analysis/entropy/analysis.hpp"

#include <fmt/core.h>

#include "host/analysis/entropy/fleets.hpp"

namespace pufstation::entropy {
namespace {

std::optional<double> average_rate(const Fleet& fleet, Choice choice, const Rates& rates,
                                   Progress& progress) {
  const Symbols symbols = rates.chosen.symbols;
  Rate single = symbols.order == 1 ? rates.chosen : rates.first_order;
  if (symbols.order > 1 && symbols.width > 1) {
    choice.order = 1;
    RateMeter meter(fleet.shape(), choice, progress);
    single = meter.measure(fleet, "Estimating single responses", progress).chosen;
  }
  if (!single.per_bit) return std::nullopt;
  return single.per_bit->value;
}

bool exceeds_first_order(const Rates& rates) {
  constexpr double kWorthSaying = 0.001;
  return rates.chosen.is_sound() && rates.first_order.is_sound() &&
         rates.chosen.per_bit->value > rates.first_order.per_bit->value + kWorthSaying;
}

}  // namespace

std::vector<std::string> cautions_for(const Rate& rate, const Choice& choice,
                                      const FleetShape& shape) {
  constexpr std::uint32_t kPaperOrder = 10;
  std::vector<std::string> cautions;
  if (!rate.is_sound()) {
    cautions.push_back(fmt::format("No {} is given: {}.",
                                   rate.per_bit ? "cloning error" : "entropy rate",
                                   rate.verdict.reason));
  }
  if (!choice.order && rate.symbols.bits() < kPaperOrder && shape.challenges > rate.symbols.order) {
    cautions.push_back(
        fmt::format("With {} boards the order is {}: dependence among more responses cannot be "
                    "known, and could "
                    "lower the rate. 'pufstation plan-boards' tells how many boards would show it.",
                    shape.boards, rate.symbols.order));
  }
  return cautions;
}

Analysis analyze(const Fleet& fleet, const Choice& choice, Progress& progress) {
  constexpr std::uint32_t kUsualOrders = 10;
  constexpr std::uint32_t kUsualWidths = 12;
  RateMeter meter(fleet.shape(), choice, progress);
  Analysis result{meter.measure(fleet, "Estimating entropy", progress)};
  result.average_rate = average_rate(fleet, choice, result.rates, progress);
  result.usable = usable_responses(result.rates, meter.jackknife(), fleet.shape().response_bits);
  result.cautions = cautions_for(result.rates.chosen, choice, fleet.shape());

  if (exceeds_first_order(result.rates)) {
    result.cautions.emplace_back(
        "The higher order cannot truly exceed H(1,1). The excess is the estimator's bias; go by "
        "the "
        "lower figure.");
  }

  result.sample_challenges = meter.sample_challenges();
  const MemoryFleet sample = take_sample(fleet, result.sample_challenges);
  const Symbols symbols = meter.symbols();
  result.by_order =
      curve_by_order(sample, meter.control(), std::max(kUsualOrders, symbols.order), progress);
  result.by_width =
      curve_by_width(sample, meter.control(), std::max(kUsualWidths, symbols.width), progress);
  result.across_chips = across_chips(sample, choice, progress);
  return result;
}

}  // namespace pufstation::entropy
