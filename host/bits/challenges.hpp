#pragma once

#include "host/base/progress.hpp"
#include "host/bits/bit_matrix.hpp"

namespace pufstation {

inline constexpr std::size_t kMostChallenges = 100'000'000;
inline constexpr std::size_t kMostChallengeBytes = std::size_t{2} << 30;

struct ChallengePlan {
  enum class Kind {
    kRandom,   // none repeats until all 2^bits have come up
    kGray,     // a reflected Gray counter on random positions, XORed onto a random word
    kCounter,  // 0, 1, 2, ... with the last position lowest
    kFlip,     // random bases, each followed by its single flips in order of position
  };

  Kind kind = Kind::kRandom;
  std::size_t count = 0;  // for kFlip, of bases
  std::size_t bits = 0;
  std::uint64_t seed = 0;
  // kFlip: above 1, each set ends with `bits` more challenges. The j-th has position j and
  // flipped_bits - 1 random others flipped.
  std::size_t flipped_bits = 1;
  std::size_t gray_restart = 0;  // challenges between fresh start words; 0 is never
  std::size_t min_distance = 0;  // between random challenges, or between bases

  // From "random:COUNT", "gray:COUNT", "counter:COUNT", "flip:BASES" or "flipK:BASES".
  static ChallengePlan parse(std::string_view text, std::size_t bits, std::uint64_t seed);

  std::size_t total() const;
};

// Throws BadInput for a plan that cannot be met. Fewer random challenges are a prefix of more.
BitMatrix make_challenges(const ChallengePlan& plan, Progress& progress);
BitMatrix make_challenges(const ChallengePlan& plan);

// What a kFlip plan makes of these bases.
BitMatrix flip_sets(const BitMatrix& bases, ChallengePlan plan);

}  // namespace pufstation
