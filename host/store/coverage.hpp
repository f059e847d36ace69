#pragma once

#include <map>

#include "host/store/readout_blocks.hpp"

// Which of a run's readouts are stored.
namespace pufstation::store {

// For each of the run's delays, the ranges that the board still lacks, in order.
using Gaps = std::map<std::uint32_t, std::vector<Range>>;
Gaps find_gaps(Database& database, const Run& run, const RunBoard& board);

std::uint64_t stored_readouts(Database& database, const Run& run, const RunBoard& board);
std::uint64_t unsettled_evaluations(Database& database, const Run& run);

// Boards that all hold the run's first `challenges` challenges.
struct Rectangle {
  std::vector<RunBoard> boards;
  std::size_t challenges = 0;
  std::vector<std::string> left_out;
};

// The choice among `boards` that has the most readouts at all of `delays`.
Rectangle largest_rectangle(Database& database, const Run& run, std::vector<RunBoard> boards,
                            const std::vector<std::uint32_t>& delays);

}  // namespace pufstation::store
