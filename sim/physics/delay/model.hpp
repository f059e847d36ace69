#pragma once

#include "sim/physics/delay/noise.hpp"

namespace pufstation::sim {

// Several evaluations of one tile: a slice of responses for each.
struct Evaluations {
  Noise noise;
  std::span<Slice> responses;
  // Rings only: how long they may settle (0 is the default), and which did not. May be empty.
  std::uint32_t settle_cycles = 0;
  std::span<Slice> unsettled = {};
};

// One instance of a one-bit PUF. Responses are XORed into their slices, which is all that it
// takes to combine chains. Thread-safe.
class DelayModel {
 public:
  virtual ~DelayModel() = default;

  virtual Terms terms() const = 0;
  virtual void evaluate(const Tile& tile, const Evaluations& evaluations) const = 0;
};

// A model made of chains of stages, which can reuse one evaluation's sums for every single flip.
class ChainModel : public DelayModel {
 public:
  // Noise-free, and as exact as double precision: responses[0] for the tile's challenges and
  // responses[j] for the same with position j flipped.
  virtual void evaluate_flips(const Tile& tile, std::span<Slice> responses) const = 0;
};

}  // namespace pufstation::sim
