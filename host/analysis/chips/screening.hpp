#pragma once

#include "host/analysis/chips/duplicates.hpp"

// Section 5.2 of the entropy-rate paper: tests of each chip by itself, and against its fleet.
namespace pufstation::chips {

inline constexpr std::size_t kMostScreenedBoards = 20'000;

struct Verdict {
  bool has_low_entropy = false;
  bool is_periodic = false;
  bool has_stuck_bits = false;  // its constant positions are more than chance
  std::optional<Neighbour> neighbour;

  bool is_flagged() const {
    return has_low_entropy || is_periodic || has_stuck_bits ||
           (neighbour && neighbour->is_duplicate);
  }
};

struct Screening {
  SurveyPlan plan;
  std::vector<Survey> surveys;
  std::vector<Verdict> verdicts;
  std::size_t distinct_chips = 0;
  std::size_t unrelated_chips = 0;
  // Each is like the one before, so a sound chip's responses to them are not independent.
  bool challenges_are_close = false;
  bool can_see_stuck_bits = false;
};

// The four tests share `false_alarms`: the chance that any chip of a sound fleet is flagged.
Screening screen_chips(const Fleet& fleet, double false_alarms, Progress& progress);

}  // namespace pufstation::chips
