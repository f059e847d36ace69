#pragma once

#include "host/base/progress.hpp"
#include "host/bits/fleet.hpp"

namespace pufstation::analysis {

struct BoardPair {
  std::size_t first = 0;
  std::size_t second = 0;

  auto operator<=>(const BoardPair&) const = default;
};

// The distance between the reference responses of board `first` of `one` and board `second` of
// `other`, for each pair, over the leading `challenges`.
std::vector<double> reference_distances(const Fleet& one, const Fleet& other,
                                        std::span<const BoardPair> pairs, std::size_t challenges,
                                        Progress& progress);

// How many leading challenges two fleets share.
std::size_t common_challenges(const Fleet& one, const Fleet& other);

// For fleets that list their challenges in different orders: the places in `one` and in `other` of
// those that they share, and the same distances over them.
using ChallengeMatches = std::vector<std::pair<std::size_t, std::size_t>>;
ChallengeMatches match_challenges(const Fleet& one, const Fleet& other);
std::vector<double> matched_distances(const Fleet& one, const Fleet& other,
                                      std::span<const BoardPair> pairs,
                                      const ChallengeMatches& matches, Progress& progress);

struct ClosestPair {
  BoardPair boards;
  double distance = 0;  // over all challenges
  std::size_t ranking_challenges = 0;
};

// Comparing all pairs in full is quadratic in the boards. So beyond `most_compared_bytes`, all are
// ranked on leading challenges, and the closest few are compared in full. Needs two boards.
ClosestPair closest_pair(const Fleet& fleet, Progress& progress,
                         std::size_t most_compared_bytes = std::size_t{2} << 30);

// Counts by distance between words of word_bits bits, in a sample of leading challenges.
struct DistanceHistograms {
  std::size_t word_bits = 0;
  std::vector<std::uint64_t> inter;  // between reference responses; empty for one board
  std::vector<std::uint64_t> intra;  // between consecutive rounds; empty for one round
};

DistanceHistograms distance_histograms(const Fleet& fleet, Progress& progress);

}  // namespace pufstation::analysis
