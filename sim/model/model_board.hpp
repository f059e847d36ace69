#pragma once

#include "host/link/transport.hpp"
#include "sim/physics/chip.hpp"

namespace pufstation::sim {

// A board without RTL: the wire protocol straight onto a chip's physics. Its image holds `puf`,
// at any XOR width; with an empty PufSpec it holds nothing.
std::unique_ptr<link::Transport> make_model_board(const PufSpec& puf,
                                                  const ChipConditions& conditions,
                                                  std::uint64_t noise_seed);

}  // namespace pufstation::sim
