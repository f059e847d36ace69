// What a number of boards can and cannot tell.
#pragma once

#include "host/analysis/entropy/control.hpp"

namespace pufstation::entropy {

// Below this, leaving a board out says little of an estimator's bias.
inline constexpr std::size_t kLeastJackknifeBoards = 8;

enum class Reach {
  kBlind,  // normalising would hide any structure: only the raw estimate is given
  kRough,  // a rate that serves to compare, of unknown error
  kLoose,  // a rate with an interval, too uncertain for a security figure
  kSound,
};

struct Verdict {
  Reach reach = Reach::kSound;
  std::string reason;  // for the user; empty if sound
};

Verdict judge(Control& control, std::uint32_t symbol_bits, Progress& progress);

// Whether so few boards would seldom see any symbol twice.
bool too_few_for_repeats(std::size_t boards, std::uint32_t symbol_bits);

// The largest order, at most `most`, up to which fair bits give within 1 % of what they give
// singly.
std::uint32_t default_order(Control& control, std::uint32_t width, std::size_t most,
                            Progress& progress);

}  // namespace pufstation::entropy
