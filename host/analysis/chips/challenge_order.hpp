#pragma once

#include "host/bits/fleet.hpp"

namespace pufstation::chips {

// What a run's challenges do to the responses of even a sound chip.
struct ChallengeOrder {
  // A Gray code, counter, flip set or shift register, or a list that is sorted or given twice.
  bool is_patterned = false;
  // The share that are as new to a delay PUF as a random challenge is.
  double unrelated = 1;
};

ChallengeOrder examine_challenges(const Fleet& fleet);

}  // namespace pufstation::chips
