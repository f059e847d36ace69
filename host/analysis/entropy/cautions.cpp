#include "host/analysis/entropy/cautions.hpp"

#include <fmt/core.h>

namespace pufstation::entropy {
namespace {

bool exceeds_first_order(const Rates& rates) {
  constexpr double kWorthSaying = 0.001;
  return rates.chosen.per_bit && rates.first_order.per_bit &&
         rates.chosen.per_bit->value > rates.first_order.per_bit->value + kWorthSaying;
}

bool exceeds_one(const Rates& rates) {
  constexpr double kPrintedAsOne = 1.00005;
  const auto exceeds = [](const Rate& rate) {
    return rate.per_bit && rate.per_bit->value >= kPrintedAsOne;
  };
  return exceeds(rates.chosen) || exceeds(rates.first_order);
}

// A column's estimate per bit scatters by less than 1 / sqrt(samples).
bool lies_well_below(const SizePoint& point, double rate) {
  constexpr double kLeastFall = 0.1;
  if (!point.normalized) return false;
  const double noise = 2 / std::sqrt(static_cast<double>(point.samples));
  return *point.normalized < std::min(rate, 1.0) - kLeastFall - noise;
}

}  // namespace

std::vector<std::string> cautions_for(std::span<const Rates> measured, const Choice& choice,
                                      const FleetShape& shape) {
  constexpr std::uint32_t kPaperOrder = 10;
  const Rate& weakest = std::ranges::min_element(measured, {}, [](const Rates& rates) {
                          return rates.chosen.verdict.reach;
                        })->chosen;
  const Symbols symbols = weakest.symbols;
  std::vector<std::string> cautions;
  if (!weakest.is_sound()) {
    const bool is_of_all = std::ranges::all_of(measured, [&](const Rates& rates) {
      return rates.chosen.verdict.reason == weakest.verdict.reason;
    });
    cautions.push_back(fmt::format("{} {} is given{}: {}.", is_of_all ? "No" : "At some delays no",
                                   weakest.per_bit ? "cloning error" : "entropy rate",
                                   is_of_all ? "" : "; at one", weakest.verdict.reason));
  }
  if (!choice.order && symbols.bits() < kPaperOrder && shape.challenges > symbols.order) {
    cautions.push_back(fmt::format(
        "With {} boards the order is {}: dependence among more responses cannot be known, and "
        "could lower the rate. 'pufstation plan-boards' tells how many boards would show it.",
        shape.boards, symbols.order));
  }
  if (std::ranges::any_of(measured, exceeds_first_order)) {
    cautions.emplace_back(
        "A higher order cannot truly exceed H(1,1). Where it does, that is the estimator's bias; "
        "go by the lower figure.");
  }
  if (std::ranges::any_of(measured, exceeds_one)) {
    cautions.emplace_back(
        "A rate cannot truly exceed 1. Where one does, at any order, that is the estimator's "
        "noise.");
  }
  return cautions;
}

std::optional<std::string> dependence_caution(const Rates& rates, const Curves& curves) {
  const auto& headline = rates.chosen.per_bit ? rates.chosen.per_bit : rates.first_order.per_bit;
  if (!headline) return std::nullopt;
  // The curves come from a sample, whose single bits may hold less than the run's.
  const double usual =
      std::min(headline->value,
               curves.by_order.empty() ? 1 : curves.by_order.front().normalized.value_or(1));
  const SizePoint* lowest = nullptr;
  std::string_view joined;
  const auto consider = [&](const SizePoint& point, std::string_view what) {
    if (!lies_well_below(point, usual)) return;
    if (lowest != nullptr && *lowest->normalized <= *point.normalized) return;
    lowest = &point;
    joined = what;
  };
  for (const SizePoint& point : curves.by_order) consider(point, "across responses");
  for (const SizePoint& point : curves.by_width) consider(point, "within a response");
  if (curves.across_chips) consider(curves.across_chips->chosen, "across chips");
  if (lowest == nullptr) return std::nullopt;
  return fmt::format(
      "The true entropy rate is lower, and so is any cloning error: {}-bit symbols taken {} hold "
      "only {:.2f} per bit. Bits, responses or chips depend on each other; 'pufstation analyze "
      "chips' looks for copied chips and stuck bits.",
      lowest->symbol_bits, joined, *lowest->normalized);
}

}  // namespace pufstation::entropy
