#pragma once

#include "host/analysis/entropy/convergence.hpp"

namespace pufstation::entropy {

inline constexpr std::size_t kMostPlannedBoards = std::size_t{1} << 20;

// Symbols of independent bits, each 1 with probability `ones`.
struct Source {
  std::uint32_t symbol_bits = 8;  // up to 32
  double ones = 0.5;

  double entropy() const;
};

// Fig. 8 and 10.
struct Plan {
  // The mean estimate in bits per symbol, by seeded simulation; none where it is known to
  // overstate.
  std::vector<BoardsPoint> points;
  // From here to twice as many boards, the bias stays within the limit.
  std::optional<std::size_t> boards_needed;
};

Plan plan_boards(Method method, const Source& source, double most_bias, Progress& progress);

}  // namespace pufstation::entropy
