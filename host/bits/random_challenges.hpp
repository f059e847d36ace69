#pragma once

#include <functional>

#include "host/base/progress.hpp"
#include "host/bits/bit_matrix.hpp"

namespace pufstation {

// The chance that two random words of `bits` bits lie less than `distance` apart.
double chance_closer_than(std::size_t bits, std::size_t distance);

// The pairs among `count` new words, and between them and `taken` earlier ones.
double pairs_to_compare(std::size_t taken, std::size_t count);
// False where so many random pairs are all but sure to keep the distance by themselves.
bool needs_comparing(std::size_t bits, std::size_t distance, double pairs);

using RandomSource = std::function<void(std::span<std::uint8_t>)>;

// `count` words as wide as `taken`, at least `distance` from those and from each other; BadInput if
// they do not fit. At distance 0, a word repeats only after all have come up.
BitMatrix draw_spaced(const BitMatrix& taken, std::size_t count, std::size_t distance,
                      const RandomSource& fill, Progress& progress);

// Seeded random words, every two at least `min_distance` apart; BadInput if that is out of reach.
// With no minimum, a word repeats only after all have come up.
BitMatrix random_challenges(std::size_t count, std::size_t bits, std::size_t min_distance,
                            std::uint64_t seed, Progress& progress);

}  // namespace pufstation
