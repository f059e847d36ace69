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

// Vectors of 16 floats come with 32 registers.
constexpr std::size_t kChainsInRegisters = kVectorLanes == 16 ? kChainsAtOnce : 2;

#define PUFSTATION_EACH_CHAIN(c) \
  _Pragma("GCC unroll 4") for (std::size_t c = 0; (c) < kChains; ++(c))

// This many terms make a digit, which indexes a vector that holds all their possible sums. With
// short vectors that is no faster than adding the terms one by one.
constexpr int kDigitTerms = kVectorLanes == 16 ? 4 : 3;
constexpr bool kUseDigits = kVectorLanes >= 8;

// In row b and lane i, the sign that bit b of the digit i stands for.
constexpr auto kDigitSigns = [] {
  std::array<LaneValues, kDigitTerms> signs{};
  for (std::size_t bit = 0; bit < kDigitTerms; ++bit) {
    for (std::size_t digit = 0; digit < kSliceLanes; ++digit) {
      signs[bit].lane[digit] = ((digit >> bit) & 1) != 0 ? -1 : 1;
    }
  }
  return signs;
}();

// The sums of kChains chains over one strip of a tile, held in registers.
template <std::size_t kChains>
struct StripSums {
  HWY_INLINE StripSums(const Weights* chains, const Tile& tile, std::size_t strip) {
    const std::size_t bits = tile.bits();
    PUFSTATION_EACH_CHAIN(chain) {
      weights[chain] = chains[chain].rounded.data();
      PUFSTATION_EACH_VECTOR(v) sums[chain][v] = hn::Set(kFloats, weights[chain][bits]);
    }
    for (std::size_t position = 0; position < bits;) {
      PUFSTATION_EACH_VECTOR(v) rest[v] = load(tile.words()[position / LaneWords::kBits], strip, v);
      const std::size_t end = std::min(bits, position + LaneWords::kBits);
      for (; kUseDigits && position + kDigitTerms <= end; position += kDigitTerms)
        add_digit(position);
      for (; position < end; ++position) add_term(position);
    }
  }

  HWY_INLINE void add_digit(std::size_t position) {
    Vector tables[kChains];
    PUFSTATION_EACH_CHAIN(chain) {
      const float* last = weights[chain] + position + kDigitTerms - 1;
      tables[chain] = hn::Mul(hn::Set(kFloats, *last), load(kDigitSigns[0], 0));
#pragma GCC unroll 4
      for (int bit = 1; bit < kDigitTerms; ++bit) {
        tables[chain] =
            hn::MulAdd(hn::Set(kFloats, last[-bit]), load(kDigitSigns[bit], 0), tables[chain]);
      }
    }
    PUFSTATION_EACH_VECTOR(v) {
      const auto digit =
          hn::IndicesFromVec(kFloats, hn::ShiftRight<LaneWords::kBits - kDigitTerms>(rest[v]));
      rest[v] = hn::ShiftLeft<kDigitTerms>(rest[v]);
      PUFSTATION_EACH_CHAIN(chain) {
        sums[chain][v] = hn::Add(sums[chain][v], hn::TableLookupLanes(tables[chain], digit));
      }
    }
  }

  HWY_INLINE void add_term(std::size_t position) {
    PUFSTATION_EACH_VECTOR(v) {
      const Vector term = leading_term(rest[v]);
      rest[v] = hn::ShiftLeft<1>(rest[v]);
      PUFSTATION_EACH_CHAIN(chain) {
        sums[chain][v] =
            hn::MulAdd(hn::Set(kFloats, weights[chain][position]), term, sums[chain][v]);
      }
    }
  }

  const float* weights[kChains];
  Vector sums[kChains][kStripVectors];
  hn::Vec<Words> rest[kStripVectors];  // the terms still to be added, the next one highest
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
  const LaneValues* terms = tile.terms();
  StripSums<kChains> state(chains, tile, strip);
  hn::Vec<Words> nearest[kStripVectors];
  float margin = 0;
  Slice signs = 0;
  PUFSTATION_EACH_VECTOR(v) nearest[v] = hn::Set(kWords, ~std::uint32_t{0});
  PUFSTATION_EACH_CHAIN(chain) {
    margin = std::max(margin, chains[chain].margin);
    PUFSTATION_EACH_VECTOR(v) {
      Vector& half = state.sums[chain][v];
      half = hn::Mul(hn::Add(half, hn::Set(kFloats, chains[chain].margin)), hn::Set(kFloats, 0.5));
      nearest[v] = hn::Min(nearest[v], hn::BitCast(kWords, half));
      signs ^= negative_lanes(half) << (v * kVectorLanes);
    }
  }
  responses[0] ^= signs << strip;

  const std::size_t bits = tile.bits();
  for (std::size_t position = 0; position < bits; ++position) {
    signs = 0;
    PUFSTATION_EACH_VECTOR(v) {
      const Vector term = load(terms[position], strip, v);
      Vector parity = hn::Zero(kFloats);
      PUFSTATION_EACH_CHAIN(chain) {
        const Vector weight = hn::Set(kFloats, state.weights[chain][position]);
        const Vector flipped = hn::NegMulAdd(weight, term, state.sums[chain][v]);
        if constexpr (kTerms == Terms::kParities) state.sums[chain][v] = flipped;
        nearest[v] = hn::Min(nearest[v], hn::BitCast(kWords, flipped));
        parity = chain == 0 ? flipped : hn::Xor(parity, flipped);
      }
      signs |= negative_lanes(parity) << (v * kVectorLanes);
    }
    responses[position + 1] ^= signs << strip;
  }

  Slice sure = 0;
  const auto limit = hn::BitCast(kWords, hn::Set(kFloats, margin));
  PUFSTATION_EACH_VECTOR(v) {
    sure |= to_slice(kWords, hn::Gt(nearest[v], limit)) << (v * kVectorLanes);
  }
  return (~sure & first_lanes(kStripLanes)) << strip;
}

template <Terms kTerms, std::size_t kChains = kChainsInRegisters>
Slice flip_tile(std::span<const Weights> chains, const Tile& tile, Slice* responses) {
  Slice doubtful = 0;
  for (; chains.size() >= kChains; chains = chains.subspan(kChains)) {
    for (std::size_t strip = 0; strip < kSliceLanes; strip += kStripLanes) {
      doubtful |= flip_strip<kChains, kTerms>(chains.data(), tile, strip, responses);
    }
  }
  if constexpr (kChains > 1) doubtful |= flip_tile<kTerms, kChains - 1>(chains, tile, responses);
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
