#pragma once

#include "host/base/progress.hpp"
#include "host/bits/bit_matrix.hpp"

namespace pufstation {

// The chance that two random words of `bits` bits lie less than `distance` apart.
double chance_closer_than(std::size_t bits, std::size_t distance);

// Seeded random words, every two at least `min_distance` apart; BadInput if that is out of reach.
// With no minimum, a word repeats only after all have come up.
BitMatrix random_challenges(std::size_t count, std::size_t bits, std::size_t min_distance,
                            std::uint64_t seed, Progress& progress);

}  // namespace pufstation
