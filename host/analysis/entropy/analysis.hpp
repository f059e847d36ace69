#pragma once

#include "host/analysis/entropy/curves.hpp"
#include "host/analysis/entropy/usable.hpp"

namespace pufstation::entropy {

// All that `analyze entropy` reports.
struct Analysis {
  Rates rates;
  std::optional<double> average_rate;  // eq. 11: the same width at order 1
  std::optional<UsableResponses> usable;
  std::size_t sample_challenges = 0;
  Curves curves;
  std::vector<std::string> cautions;
};

Analysis analyze(const Fleet& fleet, const Choice& choice, Progress& progress);

}  // namespace pufstation::entropy
