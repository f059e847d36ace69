#pragma once

#include <vector>

#include "host/analysis/estimators/estimator.hpp"

namespace pufstation::estimators {

// A node of the integral over the Dirichlet concentration.
struct Node {
  double concentration = 0;
  double weight = 0;
};

// Ascending.
std::vector<Node> cdm_nodes(const Setup& setup);

}  // namespace pufstation::estimators
