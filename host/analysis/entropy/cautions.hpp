// What a user should know of a measured rate, in sentences that every command shares.
#pragma once

#include "host/analysis/entropy/curves.hpp"

namespace pufstation::entropy {

// For one measurement, or for all the delays of a sweep.
std::vector<std::string> cautions_for(std::span<const Rates> measured, const Choice& choice,
                                      const FleetShape& shape);

// Set if some other way of forming symbols finds far less entropy than the rates do.
std::optional<std::string> dependence_caution(const Rates& rates, const Curves& curves);

}  // namespace pufstation::entropy
