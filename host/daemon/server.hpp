#pragma once

#include "host/daemon/station.hpp"

namespace pufstation::daemon {

// Serves `station` on its socket until `lifetime` is asked to stop, then stops its jobs.
// Returns how many jobs it started.
std::uint64_t serve(Station& station, const Progress& lifetime);

}  // namespace pufstation::daemon
