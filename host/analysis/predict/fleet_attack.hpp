#pragma once

#include <optional>

#include "host/analysis/predict/held_out.hpp"
#include "host/base/progress.hpp"

namespace pufstation::predict {

// Definition 4 of the entropy-rate paper, with predictors that assume nothing about the design.
struct FleetAttack {
  HeldOutError own_history;
  std::optional<HeldOutError> other_chips;  // these need two boards
  std::optional<HeldOutError> both;
  std::size_t positions = 0;  // of a response, that were used
};

FleetAttack attack_fleet(const Fleet& fleet, Progress& progress);

}  // namespace pufstation::predict
