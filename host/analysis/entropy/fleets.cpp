#include "host/analysis/entropy/fleets.hpp"

#include <tbb/parallel_for.h>

#include "host/base/random.hpp"

namespace pufstation::entropy {
namespace {

template <class Fill>
std::vector<Readouts> make_boards(std::size_t count, Fill fill) {
  std::vector<Readouts> boards(count);
  tbb::parallel_for(std::size_t{0}, count,
                    [&](std::size_t board) { fill(board, boards[board].rounds.emplace_back()); });
  return boards;
}

std::vector<Readouts> read_boards(const Fleet& fleet, std::size_t challenges,
                                  std::size_t first = 0) {
  return make_boards(fleet.shape().boards, [&](std::size_t board, Responses& responses) {
    thread_local Responses buffer;  // may be far larger than what it holds
    fleet.read_reference(board, first, challenges, buffer);
    responses = buffer;
  });
}

MemoryFleet fleet_of(std::vector<Readouts> boards) {
  const std::size_t challenges = boards.front().challenges();
  return {BitMatrix(challenges, 0), std::move(boards)};
}

}  // namespace

MemoryFleet take_sample(const Fleet& fleet, std::size_t challenges, std::size_t first) {
  return fleet_of(read_boards(fleet, challenges, first));
}

MemoryFleet shuffled_sample(const Fleet& fleet, std::size_t challenges) {
  std::vector<Readouts> boards = read_boards(fleet, challenges);
  Random(1).shuffle(boards);
  return fleet_of(std::move(boards));
}

MemoryFleet exchanged_sample(const Fleet& fleet, std::size_t challenges) {
  const std::vector<Readouts> boards = read_boards(fleet, challenges);
  return fleet_of(make_boards(challenges, [&](std::size_t challenge, Responses& responses) {
    responses.reshape(boards.size(), fleet.shape().response_bits);
    for (std::size_t board = 0; board < boards.size(); ++board) {
      responses.copy_from(boards[board].rounds[0].bytes(), challenge, board, 1);
    }
  }));
}

MemoryFleet fair_fleet(std::size_t boards, std::size_t challenges, std::size_t response_bits,
                       std::uint64_t seed) {
  return fleet_of(make_boards(boards, [&](std::size_t board, Responses& responses) {
    responses.reshape(challenges, response_bits);
    Random(derive_seed(seed, board)).fill(responses.bytes());
  }));
}

}  // namespace pufstation::entropy
