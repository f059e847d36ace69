#pragma once

#include <optional>

#include "host/base/progress.hpp"
#include "host/bits/fleet.hpp"

namespace pufstation::analysis {

// Figures that one board has, and a fleet as the mean of its boards.
struct ReadoutQuality {
  double ones = 0;
  std::optional<double> intra_distance;           // needs two rounds
  std::optional<double> stable_bits;              // likewise
  std::optional<double> single_evaluation_error;  // needs outvoted counts of two votes or more
};

struct Quality {
  ReadoutQuality fleet;
  std::vector<ReadoutQuality> boards;
  std::optional<double> inter_distance;  // needs two boards
  std::optional<double> unanimous_bits;  // likewise
  std::vector<double> bit_aliasing;      // by response position
  std::vector<double> bit_stability;     // likewise; empty for one round
};

// One pass over all readouts. docs/quality.md defines the figures.
Quality measure_quality(const Fleet& fleet, Progress& progress);

}  // namespace pufstation::analysis
