#pragma once

#include "sim/physics/delay/linear_chains.hpp"

namespace pufstation::sim {

// An XOR Arbiter PUF whose response is inserted, after the first half of the challenge, into the
// challenge of a second one that is a stage longer.
class Interpose final : public ChainModel {
 public:
  Interpose(const WeightRows& upper, const WeightRows& lower);

  Terms terms() const override { return Terms::kParities; }
  void evaluate(const Tile& tile, const Evaluations& evaluations) const override;
  void evaluate_flips(const Tile& tile, std::span<Slice> responses) const override;

 private:
  LinearChains upper_;
  // With the inserted bit held fixed, the lower layer is an Arbiter PUF on the plain challenge.
  LinearChains lower_given_zero_;
  LinearChains lower_given_one_;
};

}  // namespace pufstation::sim
