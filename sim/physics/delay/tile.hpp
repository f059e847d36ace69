#pragma once

#include <vector>

#include "host/bits/bit_slices.hpp"

namespace pufstation::sim {

// One number for each of a tile's challenges.
struct alignas(64) LaneValues {
  float lane[kSliceLanes];
};

// 32 bits for each of a tile's challenges, the earliest position highest.
struct alignas(64) LaneWords {
  static constexpr std::size_t kBits = 32;
  std::uint32_t lane[kSliceLanes];
};

// What a model's weights multiply. A bit b is the sign x = 1 - 2b.
enum class Terms {
  kNone,
  kSigns,     // x_j
  kParities,  // x_j x_(j+1) ... x_n
};

// Up to 64 challenges side by side, one in each lane, in the form that the SIMD kernels read.
// One thread at a time uses it.
class Tile {
 public:
  // Puts whole-byte rows into the lanes from `first_lane` on. The other lanes mean nothing.
  void load(ByteSpan challenges, std::size_t bits, Terms terms, std::size_t first_lane = 0);

  std::size_t bits() const { return bits_; }
  Slice occupied() const { return occupied_; }
  // Points into the rows given to load().
  ByteSpan challenge(std::size_t lane) const {
    return challenges_.subspan((lane - first_lane_) * bytes_for(bits_), bytes_for(bits_));
  }
  // A bit for each position, set where its term is -1.
  const LaneWords* words() const { return words_.data(); }
  // +1 or -1 for each position, and then a row of +1: the empty product. Made on first use.
  const LaneValues* terms() const {
    if (!has_terms_) expand();
    return terms_.data();
  }

 private:
  void expand() const;

  ByteSpan challenges_;
  std::size_t bits_ = 0;
  std::size_t first_lane_ = 0;
  Slice occupied_ = 0;
  std::vector<LaneWords> words_;
  mutable bool has_terms_ = false;
  mutable std::vector<LaneValues> terms_;
};

}  // namespace pufstation::sim
