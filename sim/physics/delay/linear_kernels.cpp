#include "sim/physics/delay/linear_kernels.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/physics/delay/linear_kernels.cpp"
#include <hwy/foreach_target.h>

#include "sim/physics/delay/lanes-inl.h"

// Terms are +1 or -1 and weights lie on a grid, so no operation here rounds: the results are the
// same with and without a fused multiply-add.
HWY_BEFORE_NAMESPACE();
namespace pufstation::sim::HWY_NAMESPACE {

// The sums of kChains chains over one strip of a tile, held in registers.
template <std::size_t kChains>
struct StripSums {
  HWY_INLINE StripSums(const Weights* chains, const Tile& tile, std::size_t first_lane)
      : terms(tile.terms()), strip(first_lane) {
#pragma GCC unroll 4
    for (std::size_t chain = 0; chain < kChains; ++chain) {
      weights[chain] = chains[chain].rounded.data();
      PUFSTATION_EACH_VECTOR(v) sums[chain][v] = hn::Set(kFloats, weights[chain][tile.bits()]);
    }
    for (std::size_t position = 0; position < tile.bits(); ++position) {
#pragma GCC unroll 4
      for (std::size_t chain = 0; chain < kChains; ++chain) {
        const Vector weight = hn::Set(kFloats, weights[chain][position]);
        PUFSTATION_EACH_VECTOR(v) {
          sums[chain][v] = hn::MulAdd(weight, load(terms[position], strip, v), sums[chain][v]);
        }
      }
    }
  }

  const LaneValues* terms;
  std::size_t strip;
  const float* weights[kChains];
  Vector sums[kChains][kStripVectors];
};

void sum_chain_kernel(const Weights& chain, const Tile& tile, LaneValues& sums) {
  for (std::size_t strip = 0; strip < kSliceLanes; strip += kStripLanes) {
    const StripSums<1> state(&chain, tile, strip);
    PUFSTATION_EACH_VECTOR(v) store(state.sums[0][v], sums, strip, v);
  }
}

// A flip of position j negates term j of a ring, and terms 1 to j of an Arbiter chain. So half
// the flipped sum is half the sum less that term, or less that prefix.
//
// With the margin added, a doubtful sum lies in [0, 2 * margin]. Read as unsigned integers,
// negative floats are larger than all others, so one minimum watches for that.
template <std::size_t kChains, Terms kTerms>
HWY_NOINLINE Slice flip_strip(const Weights* chains, const Tile& tile, std::size_t strip,
                              Slice* HWY_RESTRICT responses) {
  const hn::RebindToUnsigned<Floats> patterns;
  StripSums<kChains> state(chains, tile, strip);
  hn::Vec<decltype(patterns)> nearest[kStripVectors];
  float margin = 0;
  Slice signs = 0;
  PUFSTATION_EACH_VECTOR(v) nearest[v] = hn::Set(patterns, ~std::uint32_t{0});
#pragma GCC unroll 4
  for (std::size_t chain = 0; chain < kChains; ++chain) {
    margin = std::max(margin, chains[chain].margin);
    PUFSTATION_EACH_VECTOR(v) {
      Vector& half = state.sums[chain][v];
      half = hn::Mul(hn::Add(half, hn::Set(kFloats, chains[chain].margin)), hn::Set(kFloats, 0.5));
      nearest[v] = hn::Min(nearest[v], hn::BitCast(patterns, half));
      signs ^= negative_lanes(half) << (v * kVectorLanes);
    }
  }
  responses[0] ^= signs << strip;

  const std::size_t bits = tile.bits();
  for (std::size_t position = 0; position < bits; ++position) {
    signs = 0;
    PUFSTATION_EACH_VECTOR(v) {
      const Vector term = load(state.terms[position], strip, v);
      Vector parity = hn::Zero(kFloats);
#pragma GCC unroll 4
      for (std::size_t chain = 0; chain < kChains; ++chain) {
        const Vector weight = hn::Set(kFloats, state.weights[chain][position]);
        const Vector flipped = hn::NegMulAdd(weight, term, state.sums[chain][v]);
        if constexpr (kTerms == Terms::kParities) state.sums[chain][v] = flipped;
        nearest[v] = hn::Min(nearest[v], hn::BitCast(patterns, flipped));
        parity = chain == 0 ? flipped : hn::Xor(parity, flipped);
      }
      signs |= negative_lanes(parity) << (v * kVectorLanes);
    }
    responses[position + 1] ^= signs << strip;
  }

  Slice sure = 0;
  const auto limit = hn::BitCast(patterns, hn::Set(kFloats, margin));
  PUFSTATION_EACH_VECTOR(v) {
    sure |= to_slice(patterns, hn::Gt(nearest[v], limit)) << (v * kVectorLanes);
  }
  return (~sure & first_lanes(kStripLanes)) << strip;
}

template <Terms kTerms>
Slice flip_tile(std::span<const Weights> chains, const Tile& tile, Slice* responses) {
  Slice doubtful = 0;
  for (std::size_t strip = 0; strip < kSliceLanes; strip += kStripLanes) {
    doubtful |= chains.size() == 1
                    ? flip_strip<1, kTerms>(chains.data(), tile, strip, responses)
                    : flip_strip<kChainsAtOnce, kTerms>(chains.data(), tile, strip, responses);
  }
  return doubtful;
}

Slice flip_chains_kernel(std::span<const Weights> chains, Terms terms, const Tile& tile,
                         Slice* responses) {
  return terms == Terms::kParities ? flip_tile<Terms::kParities>(chains, tile, responses)
                                   : flip_tile<Terms::kSigns>(chains, tile, responses);
}

}  // namespace pufstation::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pufstation::sim {

HWY_EXPORT(sum_chain_kernel);
HWY_EXPORT(flip_chains_kernel);

void sum_chain(const Weights& chain, const Tile& tile, LaneValues& sums) {
  HWY_DYNAMIC_DISPATCH(sum_chain_kernel)(chain, tile, sums);
}

Slice flip_chains(std::span<const Weights> chains, Terms terms, const Tile& tile,
                  std::span<Slice> responses) {
  return HWY_DYNAMIC_DISPATCH(flip_chains_kernel)(chains, terms, tile, responses.data());
}

}  // namespace pufstation::sim
#endif
