#include "host/analysis/entropy/analysis.hpp"

#include "host/analysis/entropy/cautions.hpp"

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

}  // namespace

Analysis analyze(const Fleet& fleet, const Choice& choice, Progress& progress) {
  RateMeter meter(fleet.shape(), choice, progress);
  const MemoryFleet sample = meter.sample_of(fleet);
  Analysis result{meter.measure(fleet, sample, "Estimating entropy", progress)};
  result.average_rate = average_rate(fleet, choice, result.rates, progress);
  result.usable = usable_responses(result.rates, meter.jackknife(), fleet.shape().response_bits);
  result.sample_challenges = meter.sample_challenges();
  result.curves = measure_curves(sample, meter, choice, progress);
  result.cautions = cautions_for({&result.rates, 1}, choice, fleet.shape());
  if (const auto caution = dependence_caution(result.rates, result.curves)) {
    result.cautions.insert(result.cautions.begin(), *caution);
  }
  return result;
}

}  // namespace pufstation::entropy
