#pragma once

#include "host/bits/fleet.hpp"

namespace pufstation::chips {

// What a run's challenges do to the responses of even a sound chip.
struct ChallengeOrder {
  // A Gray code, counter, flip set or shift register, or a list that is sorted or given twice.
  bool is_patterned = false;
  // The share that lie far from the one before, as random ones do.
  double jumps = 1;
};

ChallengeOrder examine_challenges(const Fleet& fleet);

// As how many random challenges the `leading` ones count, in whatever order they stand: a flip set
// as one, a long challenge that counts as one, and all the challenges of a PUF in full.
double unrelated_challenges(const Fleet& fleet, std::size_t leading);

}  // namespace pufstation::chips
