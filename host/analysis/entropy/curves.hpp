// Entropy against the size of a symbol. Each size costs a pass, so these take a sample in memory.
#pragma once

#include "host/analysis/entropy/rate.hpp"

namespace pufstation::entropy {

// All in bits per bit.
struct SizePoint {
  std::uint32_t symbol_bits = 0;
  std::optional<double> raw;
  std::optional<double> fair;
  std::optional<double> normalized;
  std::optional<double> conditional;  // of the last bit, given the others
};

// From order 1 to `most`, as far as the boards and challenges allow.
std::vector<SizePoint> curve_by_order(const Fleet& sample, Control& control, std::uint32_t most,
                                      Progress& progress);

// The same for the bits of one response (Fig. 11).
std::vector<SizePoint> curve_by_width(const Fleet& sample, Control& control, std::uint32_t most,
                                      Progress& progress);

struct AcrossChips {
  std::size_t challenges = 0;
  SizePoint first_order;
  SizePoint chosen;  // its symbol joins one bit of that many boards
};

// Eq. 14 and 15. Unset if there are too few challenges to serve as samples.
std::optional<AcrossChips> across_chips(const Fleet& sample, const Choice& choice,
                                        Progress& progress);

}  // namespace pufstation::entropy
