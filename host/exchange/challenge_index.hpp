#pragma once

#include "host/bits/bit_matrix.hpp"

namespace pufstation::exchange {

// Numbers distinct challenges from 0, in the order of their first appearance.
class ChallengeIndex {
 public:
  explicit ChallengeIndex(std::size_t bits) : challenges_(0, bits) {}

  // The number of each row. Many at a time, so that their cache misses overlap.
  std::vector<std::uint32_t> identify(const BitMatrix& rows);
  const BitMatrix& challenges() const& { return challenges_; }
  BitMatrix challenges() && { return std::move(challenges_); }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number_from_one = 0;
  };

  void make_room(std::size_t more);
  std::uint32_t find_or_add(ByteSpan row, std::uint32_t hash);
  std::size_t home_of(std::uint32_t hash) const { return (hash * slots_.size()) >> 32; }

  BitMatrix challenges_;
  std::vector<Slot> slots_;
};

}  // namespace pufstation::exchange
