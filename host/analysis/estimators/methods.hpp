// What the estimators share inside this room.
#pragma once

#include <cmath>
#include <numbers>
#include <utility>

#include "host/analysis/estimators/estimator.hpp"

namespace pufstation::estimators {

inline constexpr double kBitsPerNat = std::numbers::log2e;

// One symbol's share of the plug-in estimate, in nats.
inline double plug_in_term(double count, double samples) {
  return count / samples * std::log(samples / count);
}

// The same with Miller's first-order correction.
inline double corrected_term(double count, double samples) {
  return plug_in_term(count, samples) + 0.5 / samples;
}

std::unique_ptr<Estimator> make_plug_in(const Setup& setup);
std::unique_ptr<Estimator> make_cdm(const Setup& setup);
std::unique_ptr<Estimator> make_jvhw(const Setup& setup);
std::unique_ptr<Estimator> make_wy(const Setup& setup);
std::unique_ptr<Estimator> make_pml(const Setup& setup);

}  // namespace pufstation::estimators
