#pragma once

#include "host/daemon/call.hpp"
#include "host/report/page/findings.hpp"
#include "proto/report.pb.h"

namespace pufstation::daemon {

// Every analysis that each of the request's runs supports, and the reason for each that it does
// not.
report::Findings examine_runs(const api::ReportRequest& request, Call& call);

}  // namespace pufstation::daemon
