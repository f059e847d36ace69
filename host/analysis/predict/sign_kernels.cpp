#include "host/analysis/predict/sign_kernels.hpp"

#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/analysis/predict/sign_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pufstation::predict::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kPartialSums = 16;
using Floats = hn::CappedTag<float, kPartialSums>;

HWY_INLINE hn::Vec<Floats> load_signs(const std::int8_t* signs) {
  const hn::Rebind<std::int8_t, Floats> bytes;
  return hn::ConvertTo(Floats(),
                       hn::PromoteTo(hn::RebindToSigned<Floats>(), hn::LoadU(bytes, signs)));
}

// A product with +1 or -1 is exact, so a fused multiply-add rounds as a plain one does.
void weigh(const std::int8_t* signs, std::size_t features, const float* weights, float* values) {
  const Floats floats;
  const std::size_t lanes = hn::Lanes(floats);
  for (std::size_t first = 0; first < kBatch; first += 2 * lanes) {
    auto low = hn::Zero(floats);
    auto high = hn::Zero(floats);
    for (std::size_t feature = 0; feature < features; ++feature) {
      const auto weight = hn::Set(floats, weights[feature]);
      low = hn::MulAdd(load_signs(signs + feature * kBatch + first), weight, low);
      high = hn::MulAdd(load_signs(signs + feature * kBatch + first + lanes), weight, high);
    }
    hn::StoreU(low, floats, values + first);
    hn::StoreU(high, floats, values + first + lanes);
  }
}

void correlate(const std::int8_t* signs, std::size_t features, const float* values, float* sums) {
  const Floats floats;
  for (std::size_t feature = 0; feature < features; ++feature) {
    float partial[kPartialSums];
    for (std::size_t lane = 0; lane < kPartialSums; lane += hn::Lanes(floats)) {
      auto sum = hn::Zero(floats);
      for (std::size_t at = lane; at < kBatch; at += kPartialSums) {
        sum = hn::MulAdd(load_signs(signs + feature * kBatch + at), hn::LoadU(floats, values + at),
                         sum);
      }
      hn::StoreU(sum, floats, partial + lane);
    }
    sums[feature] = std::accumulate(partial, partial + kPartialSums, 0.0F);
  }
}

}  // namespace pufstation::predict::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pufstation::predict {

HWY_EXPORT(weigh);
HWY_EXPORT(correlate);

void weigh_signs(const std::int8_t* signs, std::size_t features, const float* weights,
                 float* values) {
  HWY_DYNAMIC_DISPATCH(weigh)(signs, features, weights, values);
}

void correlate_signs(const std::int8_t* signs, std::size_t features, const float* values,
                     float* sums) {
  HWY_DYNAMIC_DISPATCH(correlate)(signs, features, values, sums);
}

}  // namespace pufstation::predict
#endif
