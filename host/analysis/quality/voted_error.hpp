#pragma once

#include "host/base/progress.hpp"
#include "host/bits/fleet.hpp"

namespace pufstation::analysis {

// The bits in which two rounds differ, summed over all pairs of rounds.
std::uint64_t distance_between_rounds(std::span<const Responses> rounds);

// The mean distance between two rounds of one board, over all pairs of rounds. Both throw BadInput
// for a single round. They advance `progress` by boards x challenges, and begin no stage.
std::vector<double> voted_error_by_board(const Fleet& fleet, Progress& progress);
double voted_error(const Fleet& fleet, Progress& progress);

}  // namespace pufstation::analysis
