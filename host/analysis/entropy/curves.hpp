// Entropy against the size of a symbol. Each size costs a pass, so these take a sample in memory.
#pragma once

#include "host/analysis/entropy/rate.hpp"

namespace pufstation::entropy {

// All in bits per bit.
struct SizePoint {
  std::uint32_t symbol_bits = 0;
  std::size_t samples = 0;  // whole symbols, over all boards
  std::optional<double> raw;
  std::optional<double> fair;
  std::optional<double> normalized;
  std::optional<double> conditional;  // of the last bit, given the others
};

struct AcrossChips {
  std::size_t challenges = 0;
  SizePoint first_order;
  SizePoint chosen;  // its symbol joins one bit of that many boards
};

// Each goes as far as the boards and challenges allow.
struct Curves {
  std::vector<SizePoint> by_order;  // one bit each of several responses
  std::vector<SizePoint> by_width;  // several bits of one response (Fig. 11)
  // Eq. 14 and 15. Unset if there are too few challenges to serve as samples.
  std::optional<AcrossChips> across_chips;
};

// From the meter's sample of a fleet.
Curves measure_curves(const Fleet& sample, RateMeter& meter, const Choice& choice,
                      Progress& progress);

}  // namespace pufstation::entropy
