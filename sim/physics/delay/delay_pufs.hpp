#pragma once

#include "sim/physics/catalog.hpp"

namespace pufstation::sim {

PufSpec specify_arbiter(const PufOptions& options);
PufSpec specify_bistable_ring(const PufOptions& options);
PufSpec specify_feed_forward(const PufOptions& options);
PufSpec specify_interpose(const PufOptions& options);
PufSpec specify_oscillators(const PufOptions& options);

// A chip of any of these designs.
std::unique_ptr<Chip> make_delay_chip(const PufSpec& puf, const ChipConditions& conditions);

}  // namespace pufstation::sim
