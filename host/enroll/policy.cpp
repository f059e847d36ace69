#include "host/enroll/policy.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <ranges>

namespace pufstation::enroll {
namespace {

constexpr std::size_t kMostAttemptBits = 8192;
constexpr std::size_t kMostWideChallenges = 32;  // allowed however wide the responses
constexpr double kFalseMatch = 1e-6;
constexpr double kLeastMatchThreshold = 0.1;
// Chips' figures are rounded to the unfavourable side in these steps, so that few plans serve all.
constexpr double kErrorStep = 0.0025;
constexpr double kBiasStep = 0.05;
// Errors that drift adds come in bursts too, even where enrollment saw none.
constexpr double kLeastErrorClustering = 4;

// The first number in [low, high) for which `holds`, or high. It holds for all later ones too.
template <class Predicate>
std::size_t first_where(std::size_t low, std::size_t high, Predicate holds) {
  const auto numbers = std::views::iota(low, high);
  const auto first = std::ranges::partition_point(numbers, std::not_fn(holds));
  return first == numbers.end() ? high : *first;
}

Plan plan_of_length(std::size_t challenges, std::size_t response_bits, const Spread& genuine,
                    std::span<const Spread> impostors, const Targets& targets) {
  const std::size_t bits = challenges * response_bits;
  const DistanceLaw own(genuine, bits);
  std::vector<DistanceLaw> others;
  for (const Spread& impostor : impostors) others.emplace_back(impostor, bits);
  const auto false_accept = [&](std::size_t differing) {
    double worst = 0;
    for (const DistanceLaw& other : others) worst = std::max(worst, other.at_most(differing));
    return worst;
  };

  const std::size_t needed = first_where(0, bits, [&](std::size_t differing) {
    return own.more_than(differing) <= targets.false_reject;
  });
  const std::size_t too_lax = first_where(0, bits, [&](std::size_t differing) {
    return false_accept(differing) > targets.false_accept;
  });
  const std::size_t chosen = needed < too_lax ? too_lax - 1 : needed;
  return {.meets_targets = needed < too_lax,
          .challenges = challenges,
          .bits = bits,
          .most_differing = chosen,
          .false_accept = false_accept(chosen),
          .false_reject = own.more_than(chosen)};
}

// About three standard errors above the measured error, and above 0 if no error was seen.
double error_bound(const store::ChipFigures& chip, double clustering) {
  const double groups = static_cast<double>(chip.measured_bits) / clustering;
  return chip.voted_error + 3 * std::sqrt(chip.voted_error / groups) + 5 / groups;
}

}  // namespace

Plan plan_attempt(const Spread& genuine, std::span<const Spread> impostors,
                  std::size_t response_bits, const Targets& targets) {
  const auto plan = [&](std::size_t challenges) {
    return plan_of_length(challenges, response_bits, genuine, impostors, targets);
  };
  const std::size_t most = std::max(kMostAttemptBits / response_bits, kMostWideChallenges);
  std::size_t enough = 1;
  while (enough < most && !plan(enough).meets_targets) enough = std::min(2 * enough, most);
  return plan(first_where(enough / 2 + 1, enough,
                          [&](std::size_t challenges) { return plan(challenges).meets_targets; }));
}

const Plan& Policy::plan_for(const store::ChipFigures& chip) {
  const double clustering = std::min(
      std::ceil(std::max(chip.error_clustering, kLeastErrorClustering)), 1.0 * response_bits_);
  const double error = kErrorStep * std::ceil(error_bound(chip, clustering) / kErrorStep);
  const double rarer = kBiasStep * std::floor(std::min(chip.ones, 1 - chip.ones) / kBiasStep);
  const auto [entry, is_new] = plans_.try_emplace({error, clustering, rarer});
  if (is_new) {
    const Spread genuine{.mean = std::min(error + targets_.drift, 0.5), .clustering = clustering};
    const Spread constant_answer{.mean = rarer, .clustering = evidence_.other_chip.clustering};
    const std::array impostors{evidence_.other_chip, evidence_.fleet_guess, constant_answer};
    entry->second = plan_attempt(genuine, impostors, response_bits_, targets_);
  }
  return entry->second;
}

Plan plan_identification(const Evidence& evidence, std::size_t bits, std::size_t chips) {
  const DistanceLaw stranger(evidence.other_chip, bits);
  const auto false_match = [&](std::size_t differing) {
    return std::min(stranger.at_most(differing) * static_cast<double>(chips), 1.0);
  };
  const auto least = static_cast<std::size_t>(kLeastMatchThreshold * static_cast<double>(bits));
  const std::size_t chosen =
      first_where(least + 1, bits,
                  [&](std::size_t differing) { return false_match(differing) > kFalseMatch; }) -
      1;
  return {.meets_targets = false_match(chosen) <= kFalseMatch,
          .bits = bits,
          .most_differing = chosen,
          .false_accept = false_match(chosen)};
}

}  // namespace pufstation::enroll
