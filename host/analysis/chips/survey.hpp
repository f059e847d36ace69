#pragma once

#include <optional>

#include "host/analysis/chips/spectrum.hpp"
#include "host/base/progress.hpp"
#include "host/bits/fleet.hpp"

namespace pufstation::chips {

// What one pass over a chip's reference responses finds, before any comparison with the others.
struct Survey {
  std::optional<double> entropy;
  Spectrum spectrum;  // empty for too few challenges
  Period period;      // only if the peak passes the threshold
  std::optional<std::size_t> restart;
  std::vector<std::uint32_t> constant_positions;
  std::size_t digest = 0;
  Bytes leading;  // its first responses, packed without padding
};

struct SurveyPlan {
  SurveyPlan(const FleetShape& shape, double false_alarms);

  std::size_t symbol_bits;
  std::size_t leading_bits;
  // The height that, with that chance, any line of any chip reaches on independent responses.
  std::optional<double> spectral_threshold;
  double restart_chance;  // for each chip
};

Survey survey_chip(const Fleet& fleet, std::size_t board, const SurveyPlan& plan,
                   Progress& progress);

}  // namespace pufstation::chips
