#pragma once

#include "host/enroll/policy.hpp"
#include "host/enroll/workbench.hpp"

namespace pufstation::enroll {

inline constexpr const char* kAccepted = "accepted";
inline constexpr const char* kRejected = "rejected";

struct AuthenticateOrder {
  Targets targets;
  // If set, every accepted board is then given this many new pairs; 0 is the PUF's default.
  std::optional<std::size_t> top_up;
  std::optional<double> temperature;  // of the top-up, if known
};

struct Attempt : Finding {
  std::optional<Plan> plan;
  std::optional<double> distance;  // set if the board was challenged and answered
  std::optional<std::uint64_t> challenges_left;
  std::size_t challenges_used = 0;
  std::size_t challenges_added = 0;

  bool accepted() const { return verdict == kAccepted; }
};

struct AuthenticateOutcome {
  std::vector<Attempt> boards;
  std::vector<std::pair<store::Scheme, Evidence>> schemes;  // of the boards that had a plan
};

AuthenticateOutcome authenticate(Workbench& bench, const AuthenticateOrder& order);

}  // namespace pufstation::enroll
