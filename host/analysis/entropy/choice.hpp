#pragma once

#include "host/analysis/entropy/control.hpp"

namespace pufstation::entropy {

// What the user asked for.
struct Choice {
  Method method = Method::kCdmDber;
  std::optional<std::uint32_t> order;
  std::uint32_t width = 1;
  std::optional<std::size_t> sample;  // challenges
};

// Fills in the order. Throws BadInput if the fleet cannot be cut so.
Symbols choose_symbols(const FleetShape& shape, const Choice& choice, Control& control,
                       Progress& progress);

// How many challenges make a sample: those asked for, or about `bits` bits a board.
std::size_t choose_sample(const FleetShape& shape, const Choice& choice, std::uint32_t order,
                          std::size_t bits);

// Throws BadInput for too few or too many boards.
Control make_control(const FleetShape& shape, Method method);

}  // namespace pufstation::entropy
