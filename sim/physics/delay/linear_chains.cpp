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

// Repeats one lane of the kernel's work beside the true sums, and mends where the signs differ.
void LinearChains::correct_lane(const Weights& chain, const Tile& tile, std::size_t lane,
                                std::span<Slice> responses) const {
  struct Sum {
    double exact;
    double rounded;
  };
  const auto plus_term = [&](Sum sum, std::size_t position, double times) {
    const double term = times * tile.terms()[position].lane[lane];
    return Sum{sum.exact + term * chain.exact[position],
               sum.rounded + term * chain.rounded[position]};
  };
  const auto mend = [&](Sum sum, Slice& slice) {
    slice ^= Slice{(sum.exact < 0) != (sum.rounded < 0)} << lane;
  };

  Sum sum{0, chain.margin};
  for (std::size_t term = 0; term <= tile.bits(); ++term) sum = plus_term(sum, term, 1);
  mend(sum, responses[0]);
  for (std::size_t position = 0; position < tile.bits(); ++position) {
    const Sum flipped = plus_term(sum, position, -2);
    mend(flipped, responses[position + 1]);
    if (terms_ == Terms::kParities) sum = flipped;
  }
}

}  // namespace pufstation::sim
