#include "sim/physics/delay/tile.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/physics/delay/tile.cpp"
#include <hwy/foreach_target.h>

#include "sim/physics/delay/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pufstation::sim::HWY_NAMESPACE {

void expand_signs(std::span<const Slice> negative, LaneValues* signs) {
  for (const Slice slice : negative) {
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kSliceLanes; lane += kVectorLanes) {
      const Slice rest = slice >> lane;
      const auto set = hn::LoadMaskBits(kFloats, reinterpret_cast<const std::uint8_t*>(&rest));
      store(hn::IfThenElse(set, hn::Set(kFloats, -1), hn::Set(kFloats, 1)), *signs, lane);
    }
    ++signs;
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
  terms_.resize(bits + 1);
  HWY_DYNAMIC_DISPATCH(expand_signs)(negative_, terms_.data());
}

}  // namespace pufstation::sim
#endif
