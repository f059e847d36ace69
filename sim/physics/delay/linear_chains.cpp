#include "sim/physics/delay/linear_chains.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/physics/delay/linear_kernels.hpp"

namespace pufstation::sim {
namespace {

constexpr float kCyclesPerFolding = 4;
constexpr std::uint32_t kDefaultSettleCycles = 64;

// A ring's imbalance grows exponentially until it latches. Below this it runs out of time.
float least_settling_imbalance(std::size_t stages, std::uint32_t cycles) {
  if (cycles == 0) cycles = kDefaultSettleCycles;
  return std::sqrt(static_cast<float>(stages)) *
         std::exp(-static_cast<float>(cycles) / kCyclesPerFolding);
}

}  // namespace

LinearChains::LinearChains(Terms terms, const WeightRows& rows)
    : LinearChains(terms, rows, rows.front().size() - 1) {}

LinearChains::LinearChains(Terms terms, const WeightRows& rows, std::size_t noisy_stages)
    : terms_(terms),
      chains_(rows.begin(), rows.end()),
      noise_gain_(std::sqrt(static_cast<float>(noisy_stages))) {}

void LinearChains::evaluate(const Tile& tile, const Evaluations& evaluations) const {
  const bool rings = terms_ == Terms::kSigns;
  const float dead_zone =
      rings ? least_settling_imbalance(tile.bits(), evaluations.settle_cycles) : 0;
  LaneValues sums;
  for (std::size_t chain = 0; chain < chains_.size(); ++chain) {
    sum_chain(chains_[chain], tile, sums);
    decide(sums, evaluations.noise.level * noise_gain_, evaluations.noise.of_part(chain),
           evaluations.responses, dead_zone, rings ? evaluations.unsettled : std::span<Slice>());
  }
}

void LinearChains::evaluate_flips(const Tile& tile, std::span<Slice> responses) const {
  for (std::size_t first = 0; first < chains_.size(); first += kChainsAtOnce) {
    const auto some =
        std::span(chains_).subspan(first, std::min(kChainsAtOnce, chains_.size() - first));
    for (Slice doubtful = flip_chains(some, terms_, tile, responses); doubtful != 0;
         doubtful &= doubtful - 1) {
      for (const Weights& chain : some) {
        correct_lane(chain, tile, std::countr_zero(doubtful), responses);
      }
    }
  }
}

// Repeats one lane of the kernel's work, and mends the signs of those sums that are in doubt.
void LinearChains::correct_lane(const Weights& chain, const Tile& tile, std::size_t lane,
                                std::span<Slice> responses) const {
  const std::size_t bits = tile.bits();
  const LaneValues* terms = tile.terms();
  const auto term = [&](std::size_t position) { return terms[position].lane[lane]; };
  const auto mend = [&](float half, std::size_t flipped) {
    if (std::bit_cast<std::uint32_t>(half) > std::bit_cast<std::uint32_t>(chain.margin)) return;
    double sum = 0;
    for (std::size_t at = 0; at <= bits; ++at) {
      const bool negated = terms_ == Terms::kParities ? at < flipped : at + 1 == flipped;
      sum += chain.exact[at] * (negated ? -term(at) : term(at));
    }
    responses[flipped] ^= Slice{sum < 0} << lane;
  };

  float half = chain.margin;
  for (std::size_t at = 0; at <= bits; ++at) half += chain.rounded[at] * term(at);
  mend(half /= 2, 0);
  for (std::size_t at = 0; at < bits; ++at) {
    const float flipped = half - chain.rounded[at] * term(at);
    mend(flipped, at + 1);
    if (terms_ == Terms::kParities) half = flipped;
  }
}

}  // namespace pufstation::sim
