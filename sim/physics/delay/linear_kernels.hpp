#pragma once

#include "sim/physics/delay/tile.hpp"
#include "sim/physics/delay/weights.hpp"

namespace pufstation::sim {

// Bias + sum of weight_j * term_j in every lane, from the rounded weights.
void sum_chain(const Weights& chain, const Tile& tile, LaneValues& sums);

inline constexpr std::size_t kChainsAtOnce = 4;

// For up to kChainsAtOnce chains, XORs into responses[0] the sign of each rounded sum plus its
// margin, and into responses[j] the same after a flip of position j. Returns the lanes in which
// some sum was so near zero that this may not be its true sign.
Slice flip_chains(std::span<const Weights> chains, Terms terms, const Tile& tile,
                  std::span<Slice> responses);

}  // namespace pufstation::sim
