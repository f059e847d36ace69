#pragma once

#include "host/enroll/policy.hpp"
#include "host/enroll/workbench.hpp"

namespace pufstation::enroll {

inline constexpr const char* kCannotTell = "cannot tell";

struct Identification : Finding {
  std::optional<std::string> match;  // the serial under which its chip is enrolled
  std::optional<double> distance;    // from the chip that it was found to be, even a revoked one
  std::optional<Plan> plan;          // unset if it holds no image that an enrolled chip has
  bool is_in_doubt = false;          // it is near a chip of a design whose chips are too alike
  bool was_reloaded = false;         // its serial is enrolled with another image
};

std::vector<Identification> identify(Workbench& bench);

}  // namespace pufstation::enroll
