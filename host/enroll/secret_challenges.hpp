#pragma once

#include "host/base/settings.hpp"
#include "host/bits/bit_matrix.hpp"

namespace pufstation::enroll {

inline constexpr std::size_t kMostPairs = 1'000'000;
inline constexpr std::size_t kMostPairBytes = std::size_t{32} << 20;
// Bendary, Barbosa, Pomerance and Koksal suggest this for 256-bit challenges.
inline constexpr std::size_t kPaperDistance = 40;

// What no secret challenge may be, or come near: the public challenges of surveys and
// fingerprints, and all-0 and all-1, at which an HBN never moves.
BitMatrix reserved_challenges(const PufSpec& puf);

// `wanted`, or the PUF's default number of pairs if that is 0. Throws BadInput if it is too many.
std::size_t pairs_to_enroll(const PufSpec& puf, std::size_t wanted);

// The distance that `count` new challenges keep from each other and from `taken` earlier ones: the
// paper's, or the most that the length and about a second of comparing allow. 0 if they cannot
// even be distinct.
std::size_t challenge_spacing(std::size_t bits, std::size_t taken, std::size_t count);

// From the system's secure generator. Empty if challenge_spacing is 0.
BitMatrix draw_secret_challenges(const BitMatrix& taken, std::size_t count);

}  // namespace pufstation::enroll
