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

std::vector<Readouts> read_spread(const Fleet& fleet, std::size_t challenges, std::size_t order) {
  const FleetShape& shape = fleet.shape();
  if (challenges + order > shape.challenges) return read_boards(fleet, challenges);
  const std::size_t length = stretch_length(challenges, order);
  const std::size_t stretches = std::min(kStretches, challenges / length);
  const std::size_t spare_groups = (shape.challenges - challenges) / order;
  return make_boards(shape.boards, [&](std::size_t board, Responses& responses) {
    thread_local Responses buffer;
    responses.reshape(challenges, shape.response_bits);
    for (std::size_t index = 0; index < stretches; ++index) {
      const std::size_t place = index * length;
      const std::size_t count = index + 1 < stretches ? length : challenges - place;
      const std::size_t skipped = (2 * index + 1) * spare_groups / (2 * stretches) * order;
      fleet.read_reference(board, place + skipped, count, buffer);
      responses.copy_from(buffer.bytes(), 0, place, count);
    }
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

std::size_t stretch_length(std::size_t challenges, std::size_t order) {
  return std::max<std::size_t>(challenges / order / kStretches, 1) * order;
}

MemoryFleet spread_sample(const Fleet& fleet, std::size_t challenges, std::size_t order) {
  return fleet_of(read_spread(fleet, challenges, order));
}

MemoryFleet shuffled_sample(const Fleet& fleet, std::size_t challenges, std::size_t order) {
  std::vector<Readouts> boards = read_spread(fleet, challenges, order);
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
