#pragma once

#include "host/analysis/bitflip/flip_counts.hpp"
#include "host/analysis/bitflip/neighbours.hpp"

namespace pufstation::bitflip {

// Pairs of challenges, by position and group.
struct PairTable {
  std::vector<std::vector<Pair>> cells;

  std::size_t positions() const { return cells.size() / kGroups; }
  FlipCounts sizes() const;
};

// All that the scores need to know about a run's challenges.
struct PairIndex {
  PairTable single;
  std::size_t repeated_challenges = 0;
  // If the challenges are laid out as flipK makes them: K, and each base with its K-bit flips.
  std::size_t flipped_bits = 0;
  PairTable multiple;
};

PairIndex index_pairs(const ChallengeWords& challenges, Progress& progress);

// The bases, sorted by the group that index_pairs() gives to each one's flip set when it stands
// alone.
std::vector<BitMatrix> group_bases(const BitMatrix& bases);

}  // namespace pufstation::bitflip
