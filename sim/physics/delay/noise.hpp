#pragma once

#include "host/base/random.hpp"
#include "sim/physics/delay/tile.hpp"

namespace pufstation::sim {

// A fixed table of standard normal numbers, symmetric about 0 and reaching to about 4.2. Reading
// it at a hashed place costs a load, where drawing a fresh number would cost more than the chain.
inline constexpr std::size_t kNormalPoolSize = std::size_t{1} << 15;
std::span<const float> normal_pool();

// The noise of consecutive evaluations of one tile.
struct Noise {
  float level = 0;  // deviation per stage: pypuf's noisiness
  std::uint64_t seed = 0;
  std::uint64_t first_evaluation = 0;

  // The independent noise of one part of the circuit.
  Noise of_part(std::uint64_t part) const {
    return {level, derive_seed(seed, part), first_evaluation};
  }
  // Where in the pool the 64 lanes' numbers for one draw start.
  std::size_t place(std::size_t evaluation, std::size_t draw = 0) const {
    const std::uint64_t key = ((first_evaluation + evaluation) << 16) + draw;
    return scramble(seed + key * kGoldenGamma) % kNormalPoolSize;
  }
};

// For each evaluation, XORs in the lanes where values + deviation * noise is below -dead_zone.
// Unless `undecided` is empty, marks there the lanes that fell within the dead zone of zero.
void decide(const LaneValues& values, float deviation, const Noise& noise,
            std::span<Slice> responses, float dead_zone = 0, std::span<Slice> undecided = {});

}  // namespace pufstation::sim
