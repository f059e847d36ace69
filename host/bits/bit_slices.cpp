#include "host/bits/bit_slices.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/bits/bit_slices.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pufstation::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Swaps the two off-diagonal quarters of every square of side 2 * kSide along the diagonal.
template <int kSide>
HWY_INLINE void swap_quarters(Slice* slices) {
  const hn::CappedTag<Slice, kSide> d;
  const auto low_halves = hn::Set(d, ~Slice{0} / ((Slice{1} << kSide) + 1));
  for (Slice* square = slices; square < slices + kSliceLanes; square += 2 * kSide) {
    for (Slice* row = square; row < square + kSide; row += hn::Lanes(d)) {
      const auto upper = hn::LoadU(d, row);
      const auto lower = hn::LoadU(d, row + kSide);
      const auto change = hn::And(hn::Xor(hn::ShiftRight<kSide>(upper), lower), low_halves);
      hn::StoreU(hn::Xor(upper, hn::ShiftLeft<kSide>(change)), d, row);
      hn::StoreU(hn::Xor(lower, change), d, row + kSide);
    }
  }
  if constexpr (kSide > 1) swap_quarters<kSide / 2>(slices);
}

void transpose_kernel(Slice* slices) { swap_quarters<kSliceLanes / 2>(slices); }

// At most 255 slices, so that bytes can hold the counts.
void count_lanes_kernel(const Slice* slices, std::size_t count, std::uint32_t* counts) {
  const hn::CappedTag<std::uint8_t, kSliceLanes> bytes;
  HWY_ALIGN std::uint8_t sums[kSliceLanes];
  for (std::size_t lane = 0; lane < kSliceLanes; lane += hn::Lanes(bytes)) {
    auto sum = hn::Zero(bytes);
    for (std::size_t at = 0; at < count; ++at) {
      const Slice rest = slices[at] >> lane;
      const auto set = hn::LoadMaskBits(bytes, reinterpret_cast<const std::uint8_t*>(&rest));
      sum = hn::Sub(sum, hn::VecFromMask(bytes, set));
    }
    hn::Store(sum, bytes, sums + lane);
  }
  const hn::CappedTag<std::uint32_t, kSliceLanes> d;
  const hn::Rebind<std::uint8_t, decltype(d)> narrow;
  for (std::size_t lane = 0; lane < kSliceLanes; lane += hn::Lanes(d)) {
    const auto sum = hn::PromoteTo(d, hn::LoadU(narrow, sums + lane));
    hn::StoreU(hn::Add(hn::LoadU(d, counts + lane), sum), d, counts + lane);
  }
}

}  // namespace pufstation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pufstation {

HWY_EXPORT(transpose_kernel);
HWY_EXPORT(count_lanes_kernel);

void transpose(std::span<Slice, kSliceLanes> slices) {
  HWY_DYNAMIC_DISPATCH(transpose_kernel)(slices.data());
}

void count_lanes(std::span<const Slice> slices, std::span<std::uint32_t, kSliceLanes> counts) {
  constexpr std::size_t kMostAtOnce = 255;
  for (std::size_t first = 0; first < slices.size(); first += kMostAtOnce) {
    const std::size_t count = std::min(kMostAtOnce, slices.size() - first);
    HWY_DYNAMIC_DISPATCH(count_lanes_kernel)(&slices[first], count, counts.data());
  }
}

}  // namespace pufstation
#endif
