#pragma once

#include <vector>

#include "host/bits/bit_slices.hpp"

namespace pufstation::sim {

// One number for each of a tile's challenges.
struct alignas(64) LaneValues {
  float lane[kSliceLanes];
};

// What a model's weights multiply. A bit b is the sign x = 1 - 2b.
enum class Terms {
  kNone,
  kSigns,     // x_j
  kParities,  // x_j x_(j+1) ... x_n
};

// Up to 64 challenges side by side, one in each lane, in the form that the SIMD kernels read.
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
  // +1 or -1 for each position, and then a row of +1: the empty product.
  const LaneValues* terms() const { return terms_.data(); }
  // The same, several to an integer, as the kernels of the running instruction set group them.
  const LaneValues* digits() const { return digits_.data(); }

 private:
  ByteSpan challenges_;
  std::size_t bits_ = 0;
  std::size_t first_lane_ = 0;
  Slice occupied_ = 0;
  std::vector<Slice> negative_;
  std::vector<LaneValues> terms_;
  std::vector<LaneValues> digits_;
};

}  // namespace pufstation::sim
