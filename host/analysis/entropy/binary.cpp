#include "host/analysis/entropy/binary.hpp"

#include <boost/math/tools/roots.hpp>
#include <cmath>

namespace pufstation::entropy {

double binary_entropy(double p) {
  if (p <= 0 || p >= 1) return 0;
  return -p * std::log2(p) - (1 - p) * std::log2(1 - p);
}

double cloning_error(double rate) {
  if (rate <= 0) return 0;
  if (rate >= 1) return 0.5;
  return boost::math::tools::bisect([&](double p) { return binary_entropy(p) - rate; }, 0.0, 0.5,
                                    boost::math::tools::eps_tolerance<double>())
      .first;
}

}  // namespace pufstation::entropy
