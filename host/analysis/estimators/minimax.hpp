#pragma once

#include <cstdint>
#include <span>

namespace pufstation::estimators {

// The coefficients, from x^0 up, of the polynomial that is closest to -x ln x on [0, 1] in the
// worst case. They are large and alternate in sign, hence the extended precision.
std::span<const long double> minimax_polynomial(std::uint32_t degree);

}  // namespace pufstation::estimators
