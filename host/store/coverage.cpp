#include "host/store/coverage.hpp"

#include <algorithm>

namespace pufstation::store {
namespace {

// Reads the index alone, never a block.
constexpr std::string_view kRanges =
    "SELECT first, count FROM readout_blocks WHERE board_id = ? AND delay = ? ORDER BY first";

std::vector<Range> gaps_between(Statement& ranges, std::size_t challenges) {
  std::vector<Range> gaps;
  std::size_t next = 0;
  for (Range stored; ranges.step(); next = std::max(next, stored.end())) {
    ranges.read(stored.first, stored.count);
    const std::size_t gap_end = std::min(stored.first, challenges);
    if (gap_end > next) gaps.push_back({next, gap_end - next});
  }
  if (next < challenges) gaps.push_back({next, challenges - next});
  return gaps;
}

}  // namespace

Gaps find_gaps(Database& database, const Run& run, const RunBoard& board) {
  Statement ranges = database.query(kRanges);
  Gaps gaps;
  for (const std::uint32_t delay : run.settings.delays) {
    gaps[delay] = gaps_between(ranges.bind(board.id, delay), run.challenges);
  }
  return gaps;
}

std::uint64_t stored_readouts(Database& database, const Run& run, const RunBoard& board) {
  return run.settings.rounds *
         database.integer("SELECT sum(count) FROM readout_blocks WHERE board_id = ?", board.id);
}

std::uint64_t unsettled_evaluations(Database& database, const Run& run) {
  return database.integer(
      "SELECT sum(unsettled) FROM run_boards JOIN readout_blocks ON board_id = id WHERE run_id = ?",
      run.id);
}

Rectangle largest_rectangle(Database& database, const Run& run, std::vector<RunBoard> boards,
                            const std::vector<std::uint32_t>& delays) {
  Statement ranges = database.query(kRanges);
  std::vector<std::size_t> held(boards.size(), run.challenges);
  for (std::size_t board = 0; board < boards.size(); ++board) {
    for (const std::uint32_t delay : delays) {
      const std::vector<Range> gaps =
          gaps_between(ranges.bind(boards[board].id, delay), run.challenges);
      if (!gaps.empty()) held[board] = std::min(held[board], gaps.front().first);
    }
  }

  std::vector<std::size_t> descending = held;
  std::ranges::sort(descending, std::greater());
  Rectangle best;
  for (std::size_t taken = 1, area = 0; taken <= descending.size(); ++taken) {
    if (taken * descending[taken - 1] < area) continue;
    best.challenges = descending[taken - 1];
    area = taken * best.challenges;
  }
  for (std::size_t board = 0; board < boards.size(); ++board) {
    if (held[board] >= best.challenges) {
      best.boards.push_back(std::move(boards[board]));
    } else {
      best.left_out.push_back(boards[board].serial);
    }
  }
  return best;
}

}  // namespace pufstation::store
