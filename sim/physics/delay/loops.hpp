#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pufstation::sim {

// The sign of the delay difference after stage `tap` switches stage `feed`. Stages count from 1,
// and a chain has one for each challenge bit and one for each loop.
struct Loop {
  std::uint32_t tap = 0;
  std::uint32_t feed = 0;

  bool operator==(const Loop&) const = default;
};

using Loops = std::vector<Loop>;

inline constexpr std::uint32_t kMostLoops = 256;

// Equal loops that just overlap and end at the last stage, as in the bit-flip paper.
Loops evenly_placed_loops(std::uint32_t bits, std::uint32_t count);

// A count or "TAP:FEED,...", or several of these between slashes, one for each chain.
// Throws BadInput for loops that a chain with `bits` challenge bits cannot have.
std::vector<Loops> parse_loops(std::string_view text, std::uint32_t bits);
std::string format_loops(const std::vector<Loops>& chains);

// How many of the stages up to `stage` take a challenge bit.
std::uint32_t position_at_stage(const Loops& loops, std::uint32_t stage);

}  // namespace pufstation::sim
