#pragma once

#include "host/store/runs.hpp"
#include "proto/runs.pb.h"

namespace pufstation::daemon {

api::RunSummary summarise_run(store::Database& database, const store::Run& run);

}  // namespace pufstation::daemon
