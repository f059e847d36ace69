#pragma once

#include "host/daemon/call.hpp"
#include "host/store/stored_fleet.hpp"
#include "proto/common.pb.h"

namespace pufstation::daemon {

// The part of a run that an analysis may use: if the run is incomplete, the boards and leading
// challenges that give the most readouts.
struct OpenRun {
  std::filesystem::path database;
  store::Run run;
  std::vector<store::RunBoard> boards;
  std::size_t challenges = 0;
  std::vector<std::uint32_t> delays;
  api::Provenance provenance;

  std::unique_ptr<Fleet> fleet_at(std::uint32_t delay) const;
};

// At the chosen delay, or at all of the run's if none is chosen.
OpenRun open_run(const api::RunChoice& choice, Call& call);

struct OpenFleet : OpenRun {
  std::unique_ptr<Fleet> fleet;
};

// At one delay; BadInput if the run has several and none is chosen.
OpenFleet open_fleet(const api::RunChoice& choice, Call& call);

struct Origin {
  std::optional<bool> simulated;  // true if any board is; unset if unknown
  std::string text;
};
Origin origin_of(const std::vector<store::RunBoard>& boards);

}  // namespace pufstation::daemon
