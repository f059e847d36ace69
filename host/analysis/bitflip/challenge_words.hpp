#pragma once

#include <algorithm>
#include <bit>
#include <functional>

#include "host/base/random.hpp"
#include "host/bits/fleet.hpp"

namespace pufstation::bitflip {

// Some of a challenge's positions, laid out as a row of ChallengeWords.
using PositionMask = std::vector<std::uint64_t>;

// Challenges as rows of 64-bit words, position 1 highest, for searches by content.
class ChallengeWords {
 public:
  explicit ChallengeWords(const BitMatrix& challenges);
  explicit ChallengeWords(const Fleet& fleet);

  std::size_t rows() const { return words_.size() / row_words_; }
  std::size_t bits() const { return bits_; }
  std::size_t row_words() const { return row_words_; }
  std::span<const std::uint64_t> row(std::size_t index) const {
    return {&words_[index * row_words_], row_words_};
  }

  std::size_t distance(std::size_t first, std::size_t second) const {
    std::size_t differing = 0;
    for (std::size_t at = 0; at < row_words_; ++at) {
      differing += std::popcount(row(first)[at] ^ row(second)[at]);
    }
    return differing;
  }
  // From 0. The rows must differ.
  std::size_t first_difference(std::size_t first, std::size_t second) const {
    std::size_t at = 0;
    while (row(first)[at] == row(second)[at]) ++at;
    return 64 * at + std::countl_zero(row(first)[at] ^ row(second)[at]);
  }
  bool precedes(std::size_t first, std::size_t second) const {
    return std::ranges::lexicographical_compare(row(first), row(second));
  }
  // Of the row with the `ignored` positions cleared; an empty mask ignores none.
  std::uint64_t hash(std::size_t index, const PositionMask& ignored = {}) const {
    std::uint64_t hash = 0;
    for (std::size_t at = 0; at < row_words_; ++at) {
      const std::uint64_t word = row(index)[at] & (ignored.empty() ? ~0ULL : ~ignored[at]);
      hash += scramble(word + (at + 1) * kGoldenGamma);
    }
    return hash;
  }

  // Calls `visit` with each set of two or more of `rows` that agree outside the `ignored`
  // positions, in ascending order. Rarely, sets that merely hash alike come merged. Long lists
  // are visited in parallel.
  using Visitor = std::function<void(std::span<const std::uint32_t>)>;
  void each_bucket(std::span<const std::uint32_t> rows, const PositionMask& ignored,
                   const Visitor& visit) const;

 private:
  ChallengeWords(std::size_t rows, std::size_t bits);
  void copy_in(const BitMatrix& challenges, std::size_t first_row);

  std::size_t bits_;
  std::size_t row_words_;
  std::vector<std::uint64_t> words_;
};

inline bool holds(std::span<const std::uint64_t> words, std::size_t position) {
  return ((words[position / 64] << (position % 64)) >> 63) != 0;
}

inline void include(PositionMask& mask, std::size_t position) {
  mask[position / 64] |= 1ULL << (63 - position % 64);
}

// 0, 1, ..., count - 1.
std::vector<std::uint32_t> all_rows(std::size_t count);

}  // namespace pufstation::bitflip
