#include "host/analysis/quality/voted_error.hpp"

#include <numeric>

#include "host/analysis/quality/bit_counter.hpp"
#include "host/analysis/quality/board_sums.hpp"
#include "host/base/error.hpp"

namespace pufstation::analysis {

std::uint64_t distance_between_rounds(std::span<const Responses> rounds) {
  constexpr std::size_t kMostComparedInPairs = 6;
  if (rounds.size() > kMostComparedInPairs) {
    BitCounter ones(rounds.front().bytes().size());
    for (const Responses& round : rounds) ones.add(round.bytes());
    return ones.disagreements(rounds.size());
  }
  std::uint64_t distance = 0;
  for (std::size_t later = 1; later < rounds.size(); ++later) {
    for (const Responses& earlier : rounds.first(later)) {
      distance += hamming_distance(earlier.bytes(), rounds[later].bytes());
    }
  }
  return distance;
}

std::vector<double> voted_error_by_board(const Fleet& fleet, Progress& progress) {
  const FleetShape& shape = fleet.shape();
  if (shape.rounds < 2) {
    throw BadInput("one round shows no voted error; collect the run with --rounds 2 or more");
  }
  const auto distances =
      sum_over_blocks(shape.boards, shape.challenges, shape.block_challenges, progress,
                      [&](std::size_t board, std::size_t first, std::size_t count) {
                        thread_local Readouts readouts;
                        fleet.read(board, first, count, Counts::kSkip, readouts);
                        return distance_between_rounds(readouts.rounds);
                      });
  return shares_of(distances, static_cast<double>(pairs_among(shape.rounds)) *
                                  static_cast<double>(shape.challenges * shape.response_bits));
}

double voted_error(const Fleet& fleet, Progress& progress) {
  const std::vector<double> errors = voted_error_by_board(fleet, progress);
  return std::reduce(errors.begin(), errors.end()) / static_cast<double>(errors.size());
}

}  // namespace pufstation::analysis
