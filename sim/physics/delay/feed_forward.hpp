#pragma once

#include "sim/physics/delay/loops.hpp"
#include "sim/physics/delay/model.hpp"
#include "sim/physics/delay/weights.hpp"

namespace pufstation::sim {

// A Feed-Forward Arbiter chain, cut at its taps and feeds into segments.
//
// Let D be the delay difference times the parity of the challenge bits still to come. A stage
// then adds weight * parity to D, as in a plain Arbiter chain; a feed also multiplies D by its
// tap's sign; and a flipped bit negates D at its stage and changes nothing that is added later.
struct FeedForwardChain {
  static constexpr int kNone = -1;

  struct Segment {
    std::uint32_t first_stage = 0;  // from 0
    // Its stages take the challenge positions in [first_position, end_position), from 0.
    std::uint32_t first_position = 0;
    std::uint32_t end_position = 0;
    int fed_by = kNone;   // if it closes with a feed stage, the segment that its loop taps
    bool tapped = false;  // a sign is taken at its end; always so for the last
    float noise_gain = 0;
  };

  // One weight for each stage, and no bias.
  FeedForwardChain(std::vector<double> stage_weights, const Loops& loops);

  Weights weights;
  std::vector<Segment> segments;
};

// The XOR of Feed-Forward Arbiter chains.
class FeedForwardChains final : public ChainModel {
 public:
  explicit FeedForwardChains(std::vector<FeedForwardChain> chains) : chains_(std::move(chains)) {}

  Terms terms() const override { return Terms::kParities; }
  void evaluate(const Tile& tile, const Evaluations& evaluations) const override;
  void evaluate_flips(const Tile& tile, std::span<Slice> responses) const override;

 private:
  std::vector<FeedForwardChain> chains_;
};

}  // namespace pufstation::sim
