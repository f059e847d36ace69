#pragma once

#include <span>
#include <vector>

#include "host/bits/fleet.hpp"

namespace pufstation::predict {

struct HeldOutError {
  double error = 0;
  double low = 0;  // a 95 % interval
  double high = 1;
  std::size_t boards = 0;
  std::size_t training_challenges = 0;
  std::size_t held_out_challenges = 0;
};

// From the share of wrong bits at each held-out challenge, in order. Neighbouring challenges may be
// alike, so the interval comes from the means of batches.
HeldOutError summarise_errors(std::span<const double> by_challenge, std::size_t bits_per_challenge);

// The indices of the challenges that did not come before: a repeated
// challenge is not unseen.
std::vector<std::size_t> first_occurrences(const BitMatrix& challenges);

}  // namespace pufstation::predict
