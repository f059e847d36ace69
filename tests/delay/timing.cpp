// For tests/bench/bench_bitflip.py: prints the CPU nanoseconds that a chip takes for a challenge.
// Usage: delay_timing PUF BITS XOR VOTES NOISE
#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <limits>

#include "host/bits/challenges.hpp"
#include "sim/physics/catalog.hpp"

using namespace pufstation;

// NOLINTNEXTLINE(bugprone-exception-escape): a mistaken call may abort
int main(int count, char** words) {
  const std::vector<std::string> arguments(words, words + count);
  const PufSpec puf = sim::specify_puf(arguments.at(1), {.bits = std::stoi(arguments.at(2)),
                                                         .xor_width = std::stoi(arguments.at(3))});
  const std::uint32_t votes = std::stoi(arguments.at(4));
  const auto chip = sim::make_chip(puf, {.noise = std::stod(arguments.at(5))});

  const BitMatrix challenges = make_challenges({.count = 1 << 16, .bits = puf.challenge_bits});
  const ReadoutLayout layout{.response_bytes = 1, .count_bytes = outvoted_bytes(1, votes)};
  Bytes readouts(challenges.rows() * layout.challenge_bytes());
  double fastest = std::numeric_limits<double>::max();
  for (int repeat = 0; repeat < 10; ++repeat) {
    const std::clock_t start = std::clock();
    chip->measure({.challenges = challenges.bytes(), .count = challenges.rows(), .votes = votes},
                  {layout, readouts});
    fastest = std::min(fastest, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  fmt::print("{}\n", 1e9 * fastest / static_cast<double>(challenges.rows()));
}
