#pragma once

#include <functional>
#include <memory>

#include "host/analysis/bitflip/flip_counts.hpp"
#include "host/base/progress.hpp"
#include "sim/physics/delay/model.hpp"

namespace pufstation::sim {

// Base challenges, in bitflip::kGroups groups.
using GroupedBases = std::vector<BitMatrix>;

// How many pairs the bases make with their flips.
bitflip::FlipCounts count_pairs(const GroupedBases& bases);

using DrawModel = std::function<std::unique_ptr<ChainModel>(std::size_t instance)>;

// For instances [first, first + count), how often each flip changes the noise-free response. It
// needs no flipped challenge in memory. Advances `progress` by `cost` for each instance and base.
std::vector<bitflip::FlipCounts> count_flips(const DrawModel& draw, std::size_t first,
                                             std::size_t count, const GroupedBases& bases,
                                             std::size_t cost, Progress& progress);

}  // namespace pufstation::sim
