#pragma once

#include "sim/physics/delay/feed_forward.hpp"

namespace pufstation::sim {

// XORs in the chain's responses, one slice for each evaluation.
void evaluate_chain(const FeedForwardChain& chain, const Tile& tile, const Noise& noise,
                    std::span<Slice> responses);

struct FlipOutcome {
  Slice responses = 0;
  Slice doubtful = 0;  // lanes in which a sign was taken within the margin of zero
};

// outcomes[0] for the tile's challenges, and outcomes[j] with position j flipped.
void flip_chain(const FeedForwardChain& chain, const Tile& tile, std::span<FlipOutcome> outcomes);

}  // namespace pufstation::sim
