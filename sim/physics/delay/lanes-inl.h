// What the delay kernels share. Highway includes this once for each instruction set.
#if defined(PUFSTATION_DELAY_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PUFSTATION_DELAY_LANES_INL_H
#undef PUFSTATION_DELAY_LANES_INL_H
#else
#define PUFSTATION_DELAY_LANES_INL_H
#endif

#include <hwy/highway.h>

#include "sim/physics/delay/tile.hpp"

HWY_BEFORE_NAMESPACE();
namespace pufstation::sim::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
inline constexpr Floats kFloats;
inline constexpr std::size_t kVectorLanes = hn::MaxLanes(kFloats);

// A kernel takes a tile in strips of four vectors, which hides the latency of an addition.
inline constexpr std::size_t kStripVectors = 4;
inline constexpr std::size_t kStripLanes = kStripVectors * kVectorLanes;
#define PUFSTATION_EACH_VECTOR(v) \
  _Pragma("GCC unroll 4") for (std::size_t v = 0; (v) < kStripVectors; ++(v))

HWY_INLINE Vector load(const LaneValues& values, std::size_t strip, std::size_t vector = 0) {
  return hn::Load(kFloats, values.lane + strip + vector * kVectorLanes);
}

HWY_INLINE void store(Vector from, LaneValues& values, std::size_t strip, std::size_t vector = 0) {
  hn::Store(from, kFloats, values.lane + strip + vector * kVectorLanes);
}

using Words = hn::RebindToUnsigned<Floats>;
inline constexpr Words kWords;

HWY_INLINE hn::Vec<Words> load(const LaneWords& words, std::size_t strip, std::size_t vector = 0) {
  return hn::Load(kWords, words.lane + strip + vector * kVectorLanes);
}

// The term that the highest bit of each word stands for.
HWY_INLINE Vector leading_term(hn::Vec<Words> words) {
  return hn::Or(hn::And(hn::BitCast(kFloats, words), hn::SignBit(kFloats)), hn::Set(kFloats, 1));
}

template <class Tag>
HWY_INLINE Slice to_slice(Tag tag, hn::Mask<Tag> mask) {
  // Of exactly the size written, or the compiler merges the bytes through memory.
  std::conditional_t<(kVectorLanes > 8), std::uint16_t, std::uint8_t> lanes = 0;
  hn::StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&lanes));
  return lanes;
}

// The lanes whose sign bit is set.
HWY_INLINE Slice negative_lanes(Vector values) {
  const hn::RebindToSigned<Floats> integers;
  return to_slice(integers, hn::Lt(hn::BitCast(integers, values), hn::Zero(integers)));
}

}  // namespace pufstation::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
