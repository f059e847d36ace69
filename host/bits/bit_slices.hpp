#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "host/bits/bit_matrix.hpp"

namespace pufstation {

// One bit each of 64 things, such as challenges or boards. Thing i is in lane i, the bit 1 << i.
using Slice = std::uint64_t;
inline constexpr std::size_t kSliceLanes = 64;

constexpr Slice first_lanes(std::size_t count) {
  return count >= kSliceLanes ? ~Slice{0} : (Slice{1} << count) - 1;
}

// The lane in which a little-endian load of packed bytes leaves bit `bit`, and the reverse.
constexpr std::size_t lane_of_packed_bit(std::size_t bit) { return bit ^ 7; }

// Up to eight bytes from `first` on, little-endian, and zeros past the end.
inline Slice load_slice(ByteSpan bytes, std::size_t first) {
  Slice slice = 0;
  if (first + sizeof slice <= bytes.size()) {
    __builtin_memcpy(&slice, &bytes[first], sizeof slice);
    return slice;
  }
  for (std::size_t at = first; at < bytes.size(); ++at) {
    slice |= Slice{bytes[at]} << (8 * (at - first));
  }
  return slice;
}

// Exchanges lane i of slice j with lane j of slice i.
void transpose(std::span<Slice, kSliceLanes> slices);

// Adds to counts[i] the number of slices that have lane i set.
void count_lanes(std::span<const Slice> slices, std::span<std::uint32_t, kSliceLanes> counts);

}  // namespace pufstation
