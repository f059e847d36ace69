#pragma once

#include "host/store/runs.hpp"
#include "proto/runs.pb.h"

// Between the flags of `collect` and the record of a run.
namespace pufstation::daemon {

// All but its challenges and image. `request` has its defaults filled in. Throws BadInput.
store::Run plan_run(const api::CollectRequest& request);

// Throws BadInput if a flag that the user gave beside --resume contradicts the run.
void check_against_run(const api::CollectRequest& given, const store::Run& run);

// `choice`, under the simulated conditions with which the run began.
api::BoardChoice with_run_conditions(api::BoardChoice choice, const store::Run& run);

}  // namespace pufstation::daemon
