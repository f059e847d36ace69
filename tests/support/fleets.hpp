#pragma once

#include "host/base/random.hpp"
#include "host/bits/challenges.hpp"
#include "host/bits/fleet.hpp"
#include "sim/physics/catalog.hpp"

// Fleets for the tests of analyses.
namespace pufstation::testing {

inline BitMatrix challenges_of(std::string_view kind, std::size_t bits, std::uint64_t seed = 1) {
  return make_challenges(ChallengePlan::parse(kind, bits, seed));
}

// One round a board, each bit 1 with chance `ones`.
inline std::vector<Readouts> independent_boards(std::size_t boards, std::size_t challenges,
                                                std::size_t width, double ones, Random& random) {
  std::vector<Readouts> fleet(boards, Readouts{{Responses(challenges, width)}});
  for (Readouts& board : fleet) {
    for (std::size_t index = 0; index < challenges; ++index) {
      for (std::size_t bit = 0; bit < width; ++bit) {
        board.rounds[0].set(index, bit, random.uniform() < ones);
      }
    }
  }
  return fleet;
}

// One noise-free round a chip, straight from the physics.
inline std::vector<Readouts> simulated_boards(const PufSpec& puf, std::size_t boards,
                                              const BitMatrix& challenges,
                                              std::uint64_t fleet_seed = 1) {
  std::vector<Readouts> fleet;
  const std::vector<std::uint32_t> delays = {puf.default_delay};
  for (std::uint32_t number = 0; number < boards; ++number) {
    BitMatrix responses(challenges.rows(), puf.response_bits);
    sim::make_chip(puf, {.fleet_seed = fleet_seed, .number = number, .noise = 0})
        ->measure({.challenges = challenges.bytes(), .count = challenges.rows(), .delays = delays},
                  {{.response_bytes = responses.row_bytes()}, responses.bytes()});
    fleet.push_back({{Responses(responses)}});
  }
  return fleet;
}

}  // namespace pufstation::testing
