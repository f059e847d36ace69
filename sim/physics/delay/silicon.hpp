#pragma once

#include "sim/physics/chip.hpp"
#include "sim/physics/delay/model.hpp"

namespace pufstation::sim {

// What a board's settings change about its chains.
struct ChainSettings {
  std::uint32_t first_chain = 0;
  Tuning tuning;

  bool operator==(const ChainSettings&) const = default;
};

// Whether the design is made of chains, so that draw_chains() can make it.
bool has_chains(const PufSpec& puf);

// The instance of a delay PUF design that one simulated chip holds.
std::unique_ptr<ChainModel> draw_chains(const PufSpec& puf, const ChipConditions& chip,
                                        const ChainSettings& settings = {});
std::unique_ptr<DelayModel> draw_model(const PufSpec& puf, const ChipConditions& chip,
                                       const ChainSettings& settings);

// The chip's noise per stage, which grows with the root of the absolute temperature.
float noise_level(const ChipConditions& chip);

}  // namespace pufstation::sim
