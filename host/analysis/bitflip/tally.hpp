#pragma once

#include "host/analysis/bitflip/pair_index.hpp"

namespace pufstation::bitflip {

// One bit of a multi-bit response, as a PUF of its own. Sums run over the positions with pairs.
struct OutputBitSums {
  double probability = 0;  // of S_j
  double deviation = 0;    // of |S_j - 1/2|
};

// What one board's reference responses did on the pairs of an index.
struct Tally {
  FlipCounts single;
  FlipCounts multiple;
  double round_distance = 0;  // between consecutive rounds; 0 with one round
  // Between the responses to unrelated challenges; estimated for multi-bit responses only.
  double unrelated_distance = 0.5;
  std::vector<OutputBitSums> output_bits;
};

// One-bit responses are counted for this many boards at once, so ask for whole batches.
inline constexpr std::size_t kBoardsAtOnce = 64;

// For up to kBoardsAtOnce boards. Advances `progress` by the challenges read of each.
std::vector<Tally> tally_boards(const Fleet& fleet, const PairIndex& index, std::size_t first_board,
                                std::size_t boards, Progress& progress);

}  // namespace pufstation::bitflip
