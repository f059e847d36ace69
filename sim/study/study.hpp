#pragma once

#include "host/analysis/bitflip/analysis.hpp"
#include "host/bits/challenges.hpp"
#include "sim/study/chip_fleet.hpp"

namespace pufstation::sim {

// How noise acts in a design, if its make tells.
std::optional<bitflip::NoiseModel> noise_model_of(const PufSpec& puf);

// What collecting the flip sets of `plan` from the population and analysing them would give.
bitflip::Analysis study(const Population& population, const ChallengePlan& plan,
                        Progress& progress);

// The chance that a noise-free response bit changes when each challenge bit flips with chance
// `epsilon`, measured on the plan's first bases.
bitflip::Figure sample_noise_sensitivity(Population population, ChallengePlan plan, double epsilon,
                                         Progress& progress);

}  // namespace pufstation::sim
