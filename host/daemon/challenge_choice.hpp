#pragma once

#include "host/daemon/call.hpp"
#include "proto/runs.pb.h"

namespace pufstation::daemon {

struct ChosenChallenges {
  BitMatrix challenges;
  std::string kind;  // for the record: "gray:500, restart 10", "file:inputs.csv"
};

ChosenChallenges choose_challenges(const api::CollectRequest& request, std::size_t bits,
                                   std::uint64_t seed, Call& call);

}  // namespace pufstation::daemon
