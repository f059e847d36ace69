#pragma once

#include <map>

#include "host/acquire/rack.hpp"
#include "host/store/sqlite.hpp"

// Stored calibrations, for the chips on which they were made and no others.
namespace pufstation::acquire {

// What to do with a board whose name was calibrated while it held another chip, or whose
// calibration is damaged.
enum class Stranger { kRefuse, kLeaveUntuned };

// Each board's tuning: its entry in `kept`, or else its stored calibration. Takes the rack's
// fingerprints, which tell a stranger.
std::vector<Tuning> tune_rack(Rack& rack, store::Database& database, const PufSpec& puf,
                              Stranger stranger, const std::map<std::string, Tuning>& kept = {});

}  // namespace pufstation::acquire
