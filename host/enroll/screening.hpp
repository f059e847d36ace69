#pragma once

#include "host/store/enrollments.hpp"

namespace pufstation::enroll {

struct Limits {
  double max_bias = 0.25;  // of the share of ones, from one half
  double max_voted_error = 0.05;
  std::size_t max_stuck_bits = 0;
  // A chip whose signature is nearer than this to an enrolled one counts as that chip.
  double duplicate_distance = store::kSameChipDistance;
};

struct Screening {
  store::ChipFigures figures;
  std::size_t stuck_bits = 0;  // response positions that never change with the challenge
};

// From two rounds.
Screening screen(const Readouts& readouts);

struct Defect {
  std::string kind;  // what the yield summary counts
  std::string reason;
};

// Its reason names every limit that is broken.
std::optional<Defect> first_defect(const Screening& screening, const Limits& limits);

}  // namespace pufstation::enroll
