#include "sim/physics/delay/tile.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/physics/delay/tile.cpp"
#include <hwy/foreach_target.h>

#include "sim/physics/delay/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pufstation::sim::HWY_NAMESPACE {

void expand_signs(std::span<const Slice> negative, std::vector<LaneValues>& terms,
                  std::vector<LaneValues>& digits) {
  terms.resize(negative.size());
  LaneValues* term = terms.data();
  for (const Slice slice : negative) {
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kSliceLanes; lane += kVectorLanes) {
      const Slice rest = slice >> lane;
      const auto set = hn::LoadMaskBits(kFloats, reinterpret_cast<const std::uint8_t*>(&rest));
      store(hn::IfThenElse(set, hn::Set(kFloats, -1), hn::Set(kFloats, 1)), *term, lane);
    }
    ++term;
  }

  // A digit's highest bit says that its first term is negative.
  const hn::RebindToSigned<Floats> integers;
  digits.resize(digits_in(negative.size() - 1));
  term = terms.data();
  for (LaneValues& digit : digits) {
    for (std::size_t lane = 0; lane < kSliceLanes; lane += kVectorLanes) {
      auto bits = hn::Zero(integers);
#pragma GCC unroll 4
      for (std::size_t at = 0; at < kDigitTerms; ++at) {
        const auto sign = hn::BroadcastSignBit(hn::BitCast(integers, load(term[at], lane)));
        bits = hn::Sub(hn::Add(bits, bits), sign);
      }
      store(hn::BitCast(kFloats, bits), digit, lane);
    }
    term += kDigitTerms;
  }
}

}  // namespace pufstation::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pufstation::sim {

HWY_EXPORT(expand_signs);

void Tile::load(ByteSpan challenges, std::size_t bits, Terms terms, std::size_t first_lane) {
  const std::size_t count = challenges.size() / bytes_for(bits);
  challenges_ = challenges;
  bits_ = bits;
  first_lane_ = first_lane;
  occupied_ = first_lanes(count) << first_lane;
  if (terms == Terms::kNone) return;

  negative_.assign(bits + 1, 0);
  for (std::size_t first = 0; first < bits; first += kSliceLanes) {
    std::array<Slice, kSliceLanes> square{};
    for (std::size_t row = 0; row < count; ++row) {
      square[first_lane + row] = load_slice(challenges, row * bytes_for(bits) + first / 8);
    }
    transpose(square);
    for (std::size_t bit = first; bit < std::min(bits, first + kSliceLanes); ++bit) {
      negative_[bit] = square[lane_of_packed_bit(bit - first)];
    }
  }
  if (terms == Terms::kParities) {
    Slice parity = 0;
    for (std::size_t bit = bits; bit-- > 0;) negative_[bit] = parity ^= negative_[bit];
  }
  HWY_DYNAMIC_DISPATCH(expand_signs)(negative_, terms_, digits_);
}

}  // namespace pufstation::sim
#endif
