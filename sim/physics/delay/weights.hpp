#pragma once

#include <vector>

namespace pufstation::sim {

// A chain's weights, and a copy rounded to so coarse a grid that every signed sum of them is exact
// in single precision. The kernels add up the copy. A sum farther than `margin` from zero has the
// true sign; the rare others are worked out again from the true weights.
struct Weights {
  explicit Weights(std::vector<double> true_weights);

  std::vector<double> exact;
  std::vector<float> rounded;
  float margin = 0;  // on the grid too; 0 if rounding changed nothing
};

}  // namespace pufstation::sim
