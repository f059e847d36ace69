#pragma once

#include "host/daemon/call.hpp"
#include "host/store/runs.hpp"
#include "proto/runs.pb.h"

namespace pufstation::daemon {

api::RunSummary summarise_run(store::Database& database, const store::Run& run);
// A run whose record is damaged is left out, with a warning.
std::vector<api::RunSummary> summarise_runs(Call& call);

}  // namespace pufstation::daemon
