#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace pufstation::chips {

// The centre and spread of a fleet's values, unmoved by its few bad chips.
struct RobustSpread {
  explicit RobustSpread(std::vector<double> values) : median(median_of(values)) {
    for (double& value : values) value = std::abs(value - median);
    deviation = 1.4826 * median_of(values);  // a normal's standard deviation
  }

  double median;
  double deviation;

 private:
  // The lower of the middle two. `values` must not be empty.
  static double median_of(std::vector<double>& values) {
    const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
  }
};

}  // namespace pufstation::chips
