#pragma once

#include "sim/physics/catalog.hpp"
#include "sim/physics/hbn/circuit.hpp"

namespace pufstation::sim {

// The Hybrid Boolean Network PUF (docs/hbn.md), as the catalog wants it.
PufSpec specify_hbn(const PufOptions& options);
std::unique_ptr<Chip> make_hbn_chip(const PufSpec& puf, const ChipConditions& conditions);

// A chip of any process, for fitting one.
std::unique_ptr<Chip> make_hbn_chip_of(const hbn::Process& process, std::uint32_t nodes,
                                       const ChipConditions& conditions);

}  // namespace pufstation::sim
