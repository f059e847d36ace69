#pragma once

#include <map>

#include "host/acquire/rack.hpp"
#include "host/store/sqlite.hpp"

// Stored calibrations, for the chips on which they were made and no others.
namespace pufstation::acquire {

struct RackTunings {
  std::vector<Tuning> per_board;
  // Why a board's calibration cannot be used, and the remedy. Such a board is left untuned.
  std::map<std::size_t, std::string> objections;
};

// Each board's tuning: its entry in `kept`, or else its stored calibration. Takes the rack's
// fingerprints, which tell whether that was made on another chip.
RackTunings tune_rack(Rack& rack, store::Database& database, const PufSpec& puf,
                      const std::map<std::string, Tuning>& kept = {});

}  // namespace pufstation::acquire
