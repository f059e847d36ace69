// Fleets that the entropy analyses make for themselves.
#pragma once

#include "host/bits/fleet.hpp"

namespace pufstation::entropy {

// The reference responses to `challenges` consecutive challenges, in memory.
MemoryFleet take_sample(const Fleet& fleet, std::size_t challenges, std::size_t first = 0);

// A sample is taken in up to this many stretches of whole groups of `order` challenges. They are
// spread over the run, whose start may be unlike the rest, as a counter's is.
inline constexpr std::size_t kStretches = 8;
std::size_t stretch_length(std::size_t challenges, std::size_t order);
MemoryFleet spread_sample(const Fleet& fleet, std::size_t challenges, std::size_t order);

// The same, with the boards in a random but repeatable order.
MemoryFleet shuffled_sample(const Fleet& fleet, std::size_t challenges, std::size_t order);

// The leading ones, with boards and challenges exchanged.
MemoryFleet exchanged_sample(const Fleet& fleet, std::size_t challenges);

// Fair independent bits, in responses of whole bytes.
MemoryFleet fair_fleet(std::size_t boards, std::size_t challenges, std::size_t response_bits,
                       std::uint64_t seed);

}  // namespace pufstation::entropy
