#include "host/analysis/chips/challenge_order.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "host/analysis/chips/restart.hpp"
#include "host/analysis/chips/spectrum.hpp"

namespace pufstation::chips {
namespace {

// The share of challenges that lie far from the one before, as random ones do.
double share_of_jumps(const BitMatrix& challenges) {
  const std::size_t far = std::min<std::size_t>(challenges.width() / 4, 8);
  std::size_t jumps = 1;
  for (std::size_t index = 1; index < challenges.rows(); ++index) {
    if (hamming_distance(challenges.row(index - 1), challenges.row(index)) > far) ++jumps;
  }
  return static_cast<double>(jumps) / static_cast<double>(challenges.rows());
}

// The tests that the responses get, at a level that random challenges seldom reach.
bool is_periodic(const BitMatrix& challenges) {
  constexpr double kChance = 1e-4;
  if (challenges.rows() < Signals::kLeastChallenges) return false;
  const Responses sequence(challenges);
  Signals signals(challenges.width());
  signals.append(sequence);
  RestartSearch restarts(challenges.width());
  restarts.append(sequence);
  const Spectrum spectrum = spectrum_of(signals);
  return spectrum.peak > std::log(static_cast<double>(spectrum.lines) / kChance) ||
         restarts.find(kChance);
}

// A long challenge that counts stays in one corner of its space, however often it jumps. Unset
// where the neighbourhoods are too many to count from a sample.
std::optional<std::size_t> count_neighbourhoods(const Fleet& fleet) {
  constexpr std::size_t kSample = 128;
  const FleetShape& shape = fleet.shape();
  const std::size_t sample = std::min(kSample, shape.challenges);
  std::vector<BitMatrix> centres;
  for (std::size_t index = 0; index < sample; ++index) {
    BitMatrix challenge = fleet.challenges(index * shape.challenges / sample, 1);
    const auto is_near = [&](const BitMatrix& centre) {
      return hamming_distance(centre.bytes(), challenge.bytes()) <= shape.challenge_bits / 4;
    };
    if (std::ranges::none_of(centres, is_near)) centres.push_back(std::move(challenge));
  }
  if (4 * centres.size() > kSample) return std::nullopt;
  return centres.size();
}

}  // namespace

ChallengeOrder examine_challenges(const Fleet& fleet) {
  const FleetShape& shape = fleet.shape();
  if (shape.challenge_bits == 0) return {};
  const BitMatrix leading =
      fleet.challenges(0, std::min(shape.challenges, Signals::kMostChallenges));
  const double jumps = share_of_jumps(leading);
  if (jumps >= 0.5 && !is_periodic(leading)) return {};
  const auto neighbourhoods = count_neighbourhoods(fleet).value_or(shape.challenges);
  return {true, std::min(jumps, 1.0 * neighbourhoods / static_cast<double>(shape.challenges))};
}

}  // namespace pufstation::chips
