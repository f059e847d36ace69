#pragma once

#include "host/analysis/chips/survey.hpp"

namespace pufstation::chips {

struct Neighbour {
  std::size_t board = 0;
  double distance = 1;
  bool is_duplicate = false;
};

struct Kinship {
  // For each chip, its nearest near-duplicate or, if it has none, its nearest chip.
  std::vector<Neighbour> neighbours;
  std::size_t families = 0;
};

// Compares the leading `bits` of every two of at least two chips. `independent_bits` of them count
// as evidence.
Kinship find_duplicates(const std::vector<Survey>& surveys, std::size_t bits,
                        double independent_bits, double false_alarms, Progress& progress);

}  // namespace pufstation::chips
