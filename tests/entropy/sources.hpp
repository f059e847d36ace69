// Fleets whose entropy is known.
#pragma once

#include "host/base/random.hpp"
#include "host/bits/fleet.hpp"

namespace pufstation::entropy {

struct Size {
  std::size_t boards = 0;
  std::size_t challenges = 0;
  std::size_t width = 0;
};

// Calls bit(board, challenge, position, the board's responses so far), in that order of nesting.
template <class Bit>
MemoryFleet make_fleet(Size size, Bit bit) {
  std::vector<Readouts> boards(size.boards);
  for (std::size_t board = 0; board < size.boards; ++board) {
    Responses& responses = boards[board].rounds.emplace_back(size.challenges, size.width);
    for (std::size_t challenge = 0; challenge < size.challenges; ++challenge) {
      for (std::size_t position = 0; position < size.width; ++position) {
        responses.set(challenge, position, bit(board, challenge, position, responses));
      }
    }
  }
  return {BitMatrix(size.challenges, 0), std::move(boards)};
}

inline MemoryFleet biased_fleet(Size size, double ones, std::uint64_t seed = 1) {
  Random random(seed);
  return make_fleet(size, [&](const auto&...) { return random.uniform() < ones; });
}

// Each bit differs from that of the response before with probability `change`.
inline MemoryFleet markov_fleet(Size size, double change, std::uint64_t seed = 1) {
  Random random(seed);
  return make_fleet(size, [&](auto, auto challenge, auto position, const Responses& so_far) {
    if (challenge == 0) return random.uniform() < 0.5;
    return so_far.bit(challenge - 1, position) != (random.uniform() < change);
  });
}

}  // namespace pufstation::entropy
