#pragma once

#include "sim/physics/delay/model.hpp"
#include "sim/physics/delay/weights.hpp"

namespace pufstation::sim {

// One row for each chain.
using WeightRows = std::vector<std::vector<double>>;

// The XOR of chains that each answer 1 when bias + sum of weight_j * term_j is negative: an XOR
// Arbiter PUF on parities, an XOR Bistable Ring PUF on signs.
class LinearChains final : public ChainModel {
 public:
  // A row holds a weight for each position, then the bias.
  LinearChains(Terms terms, const WeightRows& rows);
  // For chains that stand in for longer ones, whose noise is that of `noisy_stages` stages.
  LinearChains(Terms terms, const WeightRows& rows, std::size_t noisy_stages);

  Terms terms() const override { return terms_; }
  void evaluate(const Tile& tile, const Evaluations& evaluations) const override;
  void evaluate_flips(const Tile& tile, std::span<Slice> responses) const override;

 private:
  void correct_lane(const Weights& chain, const Tile& tile, std::size_t lane,
                    std::span<Slice> responses) const;

  Terms terms_;
  std::vector<Weights> chains_;
  float noise_gain_;
};

}  // namespace pufstation::sim
