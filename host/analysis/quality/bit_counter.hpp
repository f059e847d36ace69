#pragma once

#include "host/bits/bit_matrix.hpp"

namespace pufstation::analysis {

// Counts, for every bit of a byte string, in how many of the added strings it is 1. Carry-save
// adders make an addition cost about one pass over the string, however high the counts.
class BitCounter {
 public:
  explicit BitCounter(std::size_t bytes);

  // Adds `bits` 2^digit times. A shorter string counts as ending in zeros.
  void add(ByteSpan bits, std::size_t digit = 0);
  void add(BitCounter& other);

  // Element d holds binary digit d of every count, and may end in extra zero bytes.
  std::vector<ByteSpan> digits();
  // The sum of n (voters - n) over all counts n: the distances between all pairs of voters.
  std::uint64_t disagreements(std::uint64_t voters);
  std::uint64_t counts_equal_to(std::uint64_t wanted);
  std::uint64_t nonzero_counts();

 private:
  using Words = std::vector<std::uint64_t>;
  struct Digit {
    Words sum;
    Words waiting;
    bool has_waiting = false;
  };

  void carry_into(std::size_t digit);
  void settle();

  Words carry_;
  std::vector<Digit> digits_;
};

}  // namespace pufstation::analysis
