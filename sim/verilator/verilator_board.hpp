#pragma once

#include "host/link/transport.hpp"
#include "sim/physics/chip.hpp"

namespace pufstation::sim {

// A board that runs the real RTL from its UART pins inwards, with chip physics for its fabrics.
// It loads the first image of rtl/images.svh that holds `wanted`. If none does, or `wanted` is
// empty, it loads the standard image, and the host finds out from its identity what it lacks.
std::unique_ptr<link::Transport> make_verilator_board(const PufSpec& wanted,
                                                      const ChipConditions& conditions,
                                                      std::uint64_t noise_seed);

}  // namespace pufstation::sim
