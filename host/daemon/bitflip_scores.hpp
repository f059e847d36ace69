#pragma once

#include "host/analysis/bitflip/analysis.hpp"
#include "host/base/settings.hpp"
#include "host/daemon/call.hpp"
#include "proto/bitflip.pb.h"

namespace pufstation::daemon {

api::Interval to_message(const bitflip::Range& range);

// `serials` name the analysis's boards.
api::BitflipScores to_message(const bitflip::Analysis& analysis, const PufSpec& puf,
                              const std::vector<std::string>& serials,
                              const api::BitflipOptions& options);

// Warns of positions without pairs, and of too few pairs for a sound score.
void warn_of_thin_sample(const api::BitflipScores& scores, Call& call);

}  // namespace pufstation::daemon
