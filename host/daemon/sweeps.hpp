// For commands that collect sweeps over delays and then analyse them.
#pragma once

#include <optional>

#include "host/daemon/call.hpp"
#include "proto/entropy.pb.h"
#include "proto/runs.pb.h"

namespace pufstation::daemon {

// The start of the names of a command's runs, which is free with every suffix: `given`, or else the
// first of `usual`, `usual`-2, ... Throws BadInput if `given` is taken.
std::string free_prefix(const std::optional<std::string>& given, const std::string& usual,
                        const std::vector<std::string>& suffixes, Call& call);

// Throws Failure unless every board gave every readout.
api::AnalyzeDelayResult collect_and_analyze(const api::CollectRequest& sweep,
                                            const api::SymbolChoice& symbols, Call& call);

}  // namespace pufstation::daemon
