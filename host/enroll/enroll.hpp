#pragma once

#include "host/enroll/policy.hpp"
#include "host/enroll/screening.hpp"
#include "host/enroll/workbench.hpp"

namespace pufstation::enroll {

struct EnrollOrder {
  Settings settings;
  bool use_best_delay = true;  // of the boards' image, in place of the settings' delay
  std::size_t pairs = 0;       // a board; 0 is the PUF's default
  Limits limits;
  store::Conditions conditions;
  bool replace = false;
};

struct EnrollFinding : Finding {
  bool enrolled = false;  // now or before
  std::optional<Screening> screening;
  std::uint64_t challenges_left = 0;
};

struct EnrollOutcome {
  store::Scheme scheme;
  std::size_t pairs = 0;
  std::vector<EnrollFinding> boards;
  // What authenticating the enrolled boards takes by default: the longest of their plans.
  std::optional<Plan> plan;
};

// Screens the boards and stores pairs for those that pass, committing after every tray. Boards that
// are enrolled already are left as they are, so repeating an interrupted call finishes it.
EnrollOutcome enroll(Workbench& bench, const EnrollOrder& order);

}  // namespace pufstation::enroll
