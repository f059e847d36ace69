#pragma once

#include "host/analysis/bitflip/challenge_words.hpp"
#include "host/base/progress.hpp"

namespace pufstation::bitflip {

inline constexpr std::size_t kMostPairs = 200'000'000;

// Two rows of a run's challenges.
struct Pair {
  std::uint32_t first;
  std::uint32_t second;
};

struct Neighbours {
  std::vector<std::vector<Pair>> lists;  // in no particular order
  std::size_t repeated_challenges = 0;
};

// Every pair of challenges that differ in one position, in about n log n time. Of a repeated
// challenge only the first counts. Throws BadInput above kMostPairs.
Neighbours find_neighbours(const ChallengeWords& challenges, Progress& progress);

// Which bases may lie so near another that their flip sets touch. The others' sets hold no pair
// but the intended ones.
std::vector<bool> find_crowded(const BitMatrix& bases, Progress& progress);

}  // namespace pufstation::bitflip
