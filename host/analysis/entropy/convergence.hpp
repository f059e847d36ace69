#pragma once

#include "host/analysis/entropy/rate.hpp"

namespace pufstation::entropy {

struct BoardsPoint {
  std::size_t boards = 0;
  std::optional<double> estimate;
};

// One estimator's raw estimate per bit, against the number of boards (Fig. 9).
struct ConvergenceCurve {
  Method method = Method::kCdmDber;
  std::vector<BoardsPoint> points;
  // The fewest boards from which it stays within 1 % of its last value; unset if that takes more
  // than half of the boards, or if the estimator is known to overstate.
  std::optional<std::size_t> settled_at;
};

struct Convergence {
  Symbols symbols;
  std::size_t sample_challenges = 0;
  std::vector<ConvergenceCurve> curves;
  std::vector<std::string> cautions;
};

// `choice.method` serves only to find the default order.
Convergence converge(const Fleet& fleet, const Choice& choice, std::span<const Method> methods,
                     Progress& progress);

}  // namespace pufstation::entropy
