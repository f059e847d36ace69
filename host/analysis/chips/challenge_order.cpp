#include "host/analysis/chips/challenge_order.hpp"

#include <algorithm>
#include <cmath>

#include "host/analysis/chips/restart.hpp"
#include "host/analysis/chips/spectrum.hpp"
#include "host/base/random.hpp"
#include "host/bits/random_challenges.hpp"

namespace pufstation::chips {
namespace {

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

}  // namespace

ChallengeOrder examine_challenges(const Fleet& fleet) {
  const FleetShape& shape = fleet.shape();
  if (shape.challenge_bits == 0) return {};
  const BitMatrix leading =
      fleet.challenges(0, std::min(shape.challenges, Signals::kMostChallenges));
  const double jumps = share_of_jumps(leading);
  return {jumps < 0.5 || is_periodic(leading), jumps};
}

// From how much more often two of them are near each other than random ones are.
double unrelated_challenges(const Fleet& fleet, std::size_t leading) {
  constexpr std::size_t kSample = 512;
  const std::size_t near = fleet.shape().challenge_bits / 4 + 1;
  Random random(1);
  BitMatrix sample(0, fleet.shape().challenge_bits);
  double near_pairs = 0;
  while (sample.rows() < kSample) {
    const BitMatrix challenge = fleet.challenges(random.below(leading), 1);
    for (std::size_t row = 0; row < sample.rows(); ++row) {
      near_pairs += hamming_distance(sample.row(row), challenge.bytes()) < near ? 1 : 0;
    }
    sample.append(challenge.bytes());
  }
  const double excess =
      near_pairs / pairs_to_compare(0, kSample) - chance_closer_than(sample.width(), near);
  return 1 / std::max(excess, 1 / static_cast<double>(leading));
}

}  // namespace pufstation::chips
