#include "sim/physics/delay/noise.hpp"

#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/physics/delay/noise.cpp"
#include <hwy/foreach_target.h>

#include "sim/physics/delay/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pufstation::sim::HWY_NAMESPACE {

void decide_kernel(const LaneValues& values, float deviation, Noise noise,
                   std::span<Slice> responses, float dead_zone, std::span<Slice> undecided) {
  const float* pool = deviation == 0 ? nullptr : normal_pool().data();
  const Vector scale = hn::Set(kFloats, deviation);
  const Vector upper = hn::Set(kFloats, dead_zone);
  const Vector lower = hn::Set(kFloats, -dead_zone);
  const LaneValues centres = values;
  for (std::size_t evaluation = 0; evaluation < responses.size(); ++evaluation) {
    // Without noise any finite numbers will do, and these are in the cache.
    const float* normals = pool == nullptr ? values.lane : pool + noise.place(evaluation);
    Slice ones = 0;
    Slice not_zeros = 0;
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kSliceLanes; lane += kVectorLanes) {
      const Vector value =
          hn::Add(load(centres, lane), hn::Mul(scale, hn::LoadU(kFloats, normals + lane)));
      ones |= to_slice(kFloats, hn::Lt(value, lower)) << lane;
      if (!undecided.empty()) not_zeros |= to_slice(kFloats, hn::Lt(value, upper)) << lane;
    }
    responses[evaluation] ^= ones;
    if (!undecided.empty()) undecided[evaluation] |= not_zeros & ~ones;
  }
}

}  // namespace pufstation::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pufstation::sim {
namespace {

// The normal quantiles at (i + 1/2) / size, each found by Newton's method from the one before.
std::vector<float> shuffled_quantiles() {
  std::vector<float> pool;
  double quantile = 0;
  for (std::size_t rank = kNormalPoolSize / 2; rank-- > 0;) {
    const double tail = (static_cast<double>(rank) + 0.5) / kNormalPoolSize;
    for (double step = 1; std::abs(step) > 1e-3; quantile += step) {
      const double density = std::exp(-quantile * quantile / 2) / std::sqrt(2 * std::numbers::pi);
      step = (std::erfc(quantile / std::numbers::sqrt2) / 2 - tail) / density;
    }
    pool.insert(pool.end(), {static_cast<float>(quantile), static_cast<float>(-quantile)});
  }
  Random(seed_from_text("normal pool")).shuffle(pool);
  // A tile's read may start at the last number, so the table wraps around.
  for (std::size_t lane = 0; lane < kSliceLanes; ++lane) pool.push_back(pool[lane]);
  return pool;
}

}  // namespace

std::span<const float> normal_pool() {
  static const std::vector<float> pool = shuffled_quantiles();
  return pool;
}

HWY_EXPORT(decide_kernel);

void decide(const LaneValues& values, float deviation, const Noise& noise,
            std::span<Slice> responses, float dead_zone, std::span<Slice> undecided) {
  HWY_DYNAMIC_DISPATCH(decide_kernel)(values, deviation, noise, responses, dead_zone, undecided);
}

}  // namespace pufstation::sim
#endif
