#pragma once

#include "host/acquire/rack.hpp"
#include "host/store/runs.hpp"

// From a rack into a stored run. The caller holds the run's lock.
namespace pufstation::acquire {

// For each board of the rack, its record in the run; unset for one that failed.
using Roster = std::vector<std::optional<store::RunBoard>>;

// Takes fingerprints. A board that the run knows keeps its record and tuning, and is dismissed if
// it is not the same chip; a new one gets its stored calibration. Writes nothing.
Roster admit_boards(Rack& rack, store::Database& database, const store::Run& run);

// Records the boards that are new to the run, the failed ones as awaited. The caller holds a
// Transaction.
void record_new_boards(const Rack& rack, Roster& roster, store::Database& database,
                       const store::Run& run);

// About how many bytes the database grows by for this many readouts.
double storage_bytes(const Settings& settings, double readouts);

// Measures what the roster's boards lack. What was measured is stored however this ends.
void collect_missing(Rack& rack, const Roster& roster, store::Database& database,
                     const store::Run& run, const BitMatrix& challenges, Progress& progress);

}  // namespace pufstation::acquire
