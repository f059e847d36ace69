#pragma once

#include <algorithm>

#include "host/bits/fleet.hpp"

namespace pufstation::exchange {

// A fleet's challenges, cut where its storage is.
class Blocks {
 public:
  explicit Blocks(const FleetShape& shape)
      : total_(shape.challenges), step_(shape.block_challenges) {}

  std::size_t size() const { return (total_ + step_ - 1) / step_; }
  std::size_t first(std::size_t block) const { return block * step_; }
  std::size_t count(std::size_t block) const { return std::min(step_, total_ - first(block)); }

 private:
  std::size_t total_;
  std::size_t step_;
};

// Each bit of a packed row as one letter. May overwrite up to seven more letters.
inline void spell_bits(ByteSpan row, char zero, char one, char* letters) {
  constexpr std::uint64_t kLowBits = 0x0101010101010101;
  constexpr std::uint64_t kSpread = 0x8040201008040201;  // bit 7 - i to the top of byte i
  const std::uint64_t zeros = kLowBits * static_cast<std::uint8_t>(zero);
  const std::uint64_t change = static_cast<std::uint8_t>(zero ^ one);
  for (const std::uint8_t byte : row) {
    const std::uint64_t word = zeros ^ (((byte * kSpread) >> 7 & kLowBits) * change);
    letters = std::copy_n(reinterpret_cast<const char*>(&word), 8, letters);
  }
}

}  // namespace pufstation::exchange
