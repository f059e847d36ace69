#pragma once

#include "sim/physics/hbn/network.hpp"

namespace pufstation::sim::hbn {

// One release of the network.
struct Evaluation {
  ByteSpan challenge;
  std::uint64_t noise_seed;
};

// A captured response takes this many words, which hold its bytes in order and then zeros.
constexpr std::size_t words_for(std::size_t nodes) { return (nodes + 63) / 64; }

// Integrates the network, one evaluation to a SIMD lane, as far as the last of `taps` (ascending,
// from 1). Writes `responses` as [evaluation][tap][word], leaving padding untouched.
void evolve(const Network& network, std::span<const Evaluation> evaluations,
            std::span<const std::uint32_t> taps, std::span<std::uint64_t> responses);

}  // namespace pufstation::sim::hbn
