#include "sim/physics/delay/weights.hpp"

#include <cmath>
#include <limits>

namespace pufstation::sim {

Weights::Weights(std::vector<double> true_weights) : exact(std::move(true_weights)) {
  double reach = 0;
  for (const double weight : exact) reach += std::abs(weight);
  constexpr double kRoomForRounding = 1.01;
  int exponent = 0;
  std::frexp(reach * kRoomForRounding, &exponent);
  const double step = std::ldexp(1, exponent - std::numeric_limits<float>::digits);

  double error = 0;
  rounded.reserve(exact.size());
  for (const double weight : exact) {
    rounded.push_back(static_cast<float>(std::rint(weight / step) * step));
    error += std::abs(rounded.back() - weight);
  }
  margin = static_cast<float>(std::ceil(error / step) * step);
}

}  // namespace pufstation::sim
