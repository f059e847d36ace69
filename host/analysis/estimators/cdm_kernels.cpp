#include "host/analysis/estimators/cdm_kernels.hpp"

#include <numbers>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/analysis/estimators/cdm_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pufstation::estimators::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, Cell::kNodes>;
using Vec = hn::Vec<Tag>;
constexpr Tag kTag;
constexpr hn::RebindToUnsigned<Tag> kBits;

HWY_INLINE Vec all(double value) { return hn::Set(kTag, value); }
HWY_INLINE Vec load(const double* from) { return hn::Load(kTag, from); }

template <class... Higher>
HWY_INLINE Vec polynomial(Vec x, double constant, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return all(constant);
  } else {
    return Add(all(constant), Mul(x, polynomial(x, higher...)));
  }
}

// Highway's own Log and Exp fuse multiplications where the CPU can, so their results depend on it.
constexpr double kIntegerShift = 0x1.8p52;  // adding this leaves an integer in the lowest bits

HWY_INLINE Vec log(Vec x) {
  const auto exponent = hn::ShiftRight<52>(BitCast(kBits, Mul(x, all(std::numbers::sqrt2))));
  const auto scale = hn::ShiftLeft<52>(Sub(exponent, Set(kBits, 1023)));
  const Vec mantissa = BitCast(kTag, Sub(BitCast(kBits, x), scale));
  const Vec power = Sub(BitCast(kTag, Add(exponent, BitCast(kBits, all(kIntegerShift)))),
                        all(kIntegerShift + 1023));
  const Vec t = Div(Sub(mantissa, all(1)), Add(mantissa, all(1)));
  const Vec series = polynomial(Mul(t, t), 2.0, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11,
                                2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19);
  return Add(Mul(power, all(std::numbers::ln2)), Mul(t, series));
}

// For x <= 0, to 11 digits.
HWY_INLINE Vec exp(Vec x) {
  x = Max(x, all(-500));
  const Vec shifted = Add(Mul(x, all(std::numbers::log2e)), all(kIntegerShift));
  const Vec rest = Sub(x, Mul(Sub(shifted, all(kIntegerShift)), all(std::numbers::ln2)));
  const Vec series = polynomial(rest, 1.0, 1.0, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720,
                                1.0 / 5040, 1.0 / 40320, 1.0 / 362880);
  return BitCast(kTag, Add(BitCast(kBits, series), hn::ShiftLeft<52>(BitCast(kBits, shifted))));
}

// Stirling's series serve from 7 on. Recurrence covers the rest, through (x + 1) ... (x + 6).
constexpr double kShift = 7;
HWY_INLINE Vec rising(Vec x) { return polynomial(x, 720, 1764, 1624, 735, 175, 21, 1); }
HWY_INLINE Vec rising_slope(Vec x) { return polynomial(x, 1764, 3248, 2205, 700, 105, 6); }
HWY_INLINE Vec rising_curvature(Vec x) { return polynomial(x, 3248, 4410, 2100, 420, 30); }

// psi'(x + 1).
HWY_INLINE Vec trigamma(Vec x) {
  const Vec inverse = Div(all(1), Add(x, all(kShift)));
  const Vec square = Mul(inverse, inverse);
  const Vec odd = polynomial(square, 1.0, 1.0 / 6, -1.0 / 30, 1.0 / 42, -1.0 / 30, 5.0 / 66,
                             -691.0 / 2730, 7.0 / 6);
  const Vec per_rising = Div(all(1), rising(x));
  const Vec slope = Mul(rising_slope(x), per_rising);
  const Vec recurrence = Sub(Mul(slope, slope), Mul(rising_curvature(x), per_rising));
  return Add(Add(Mul(inverse, odd), Mul(all(0.5), square)), recurrence);
}

// ln Gamma(x) up to a constant, and psi(x), for x >= kShift.
HWY_INLINE void stirling(Vec x, Vec& log_gamma, Vec& digamma) {
  const Vec log_x = log(x);
  const Vec inverse = Div(all(1), x);
  const Vec square = Mul(inverse, inverse);
  const Vec gamma_tail = polynomial(square, 1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680,
                                    1.0 / 1188, -691.0 / 360360);
  log_gamma = Add(Sub(Mul(Sub(x, all(0.5)), log_x), x), Mul(inverse, gamma_tail));
  const Vec digamma_tail =
      polynomial(square, 1.0 / 12, -1.0 / 120, 1.0 / 252, -1.0 / 240, 1.0 / 132, -691.0 / 32760);
  digamma = Sub(Sub(log_x, Mul(all(0.5), inverse)), Mul(square, digamma_tail));
}

// The same ln Gamma(x), and x psi(x + 1).
HWY_INLINE void gamma_pair(Vec x, bool is_large, Vec& log_gamma, Vec& scaled_digamma) {
  Vec digamma;
  stirling(is_large ? x : Add(x, all(kShift)), log_gamma, digamma);
  if (is_large) {
    scaled_digamma = Add(Mul(x, digamma), all(1));
    return;
  }
  const Vec product = rising(x);
  log_gamma = Sub(log_gamma, log(Mul(x, product)));
  scaled_digamma = Mul(x, Sub(digamma, Div(rising_slope(x), product)));
}

// Most counts are small. The differences from the baseline are then ln(x (x + 1) ... (x + c - 1))
// and c psi(x + 1) + (x + c) (1 / (x + 1) + ... + 1 / (x + c)), at a third of the cost.
void gamma_steps(std::span<const NodeCell> nodes, double share, int count, const Cell* baseline,
                 Cell* row) {
  for (std::size_t cell = 0; cell < nodes.size(); ++cell) {
    for (std::size_t lane = 0; lane < Cell::kNodes; lane += Lanes(kTag)) {
      const Vec x = Mul(load(nodes[cell].concentration + lane), all(share));
      Vec product = all(1);  // (x + 1) ... (x + c - 1)
      Vec slope = all(0);
      Vec factor = Add(x, all(1));
      for (int step = 1; step < count; ++step, factor = Add(factor, all(1))) {
        slope = Add(Mul(slope, factor), product);
        product = Mul(product, factor);
      }
      const Vec whole = Mul(x, product);
      const Vec digammas = Mul(Mul(all(count), load(baseline[cell].second + lane)), product);
      Store(log(whole), kTag, row[cell].first + lane);
      Store(Add(Div(Add(digammas, Mul(Mul(x, factor), slope)), whole), all(1)), kTag,
            row[cell].second + lane);
    }
  }
}

void gamma_row(std::span<const NodeCell> nodes, double share, double count, const Cell* baseline,
               Cell* row) {
  constexpr double kMostSteps = 12;
  if (baseline != nullptr && count <= kMostSteps) {
    return gamma_steps(nodes, share, static_cast<int>(count), baseline, row);
  }
  for (std::size_t cell = 0; cell < nodes.size(); ++cell) {
    const bool is_large = nodes[cell].concentration[0] * share + count >= kShift;
    for (std::size_t lane = 0; lane < Cell::kNodes; lane += Lanes(kTag)) {
      Vec first;
      Vec second;
      gamma_pair(Add(Mul(load(nodes[cell].concentration + lane), all(share)), all(count)), is_large,
                 first, second);
      if (baseline != nullptr) {
        first = Sub(first, load(baseline[cell].first + lane));
        second = Sub(second, load(baseline[cell].second + lane));
      }
      Store(first, kTag, row[cell].first + lane);
      Store(second, kTag, row[cell].second + lane);
    }
  }
}

void prior_row(std::span<const NodeCell> nodes, double share, const Cell* gamma, Cell* row) {
  for (std::size_t cell = 0; cell < nodes.size(); ++cell) {
    for (std::size_t lane = 0; lane < Cell::kNodes; lane += Lanes(kTag)) {
      const Vec x = Mul(load(nodes[cell].concentration + lane), all(share));
      Store(Mul(trigamma(x), all(share * share)), kTag, row[cell].first + lane);
      Store(load(gamma[cell].second + lane), kTag, row[cell].second + lane);
    }
  }
}

void sum(const Cell* table, std::span<const Summand> summands, std::span<Cell> result) {
  for (std::size_t cell = 0; cell < result.size(); ++cell) {
    for (std::size_t lane = 0; lane < Cell::kNodes; lane += Lanes(kTag)) {
      Vec first = all(0);
      Vec second = all(0);
      for (const Summand& summand : summands) {
        const Cell& from = table[summand.row + cell];
        first = Add(first, Mul(all(summand.times), load(from.first + lane)));
        second = Add(second, Mul(all(summand.times), load(from.second + lane)));
      }
      Store(first, kTag, result[cell].first + lane);
      Store(second, kTag, result[cell].second + lane);
    }
  }
}

double mean(std::span<const NodeCell> nodes, double samples, const Cell* prior, const Cell* seen) {
  Vec peak = all(hwy::LowestValue<double>());
  for (std::size_t cell = 0; cell < nodes.size(); ++cell) {
    for (std::size_t lane = 0; lane < Cell::kNodes; lane += Lanes(kTag)) {
      peak = Max(peak, Sub(load(seen[cell].first + lane), load(nodes[cell].log_rising + lane)));
    }
  }
  peak = MaxOfLanes(kTag, peak);

  Cell totals;  // eight partial sums, whatever the width of a vector
  for (std::size_t lane = 0; lane < Cell::kNodes; lane += Lanes(kTag)) {
    Vec mass = all(0);
    Vec moment = all(0);
    for (std::size_t cell = 0; cell < nodes.size(); ++cell) {
      const NodeCell& node = nodes[cell];
      const Vec log_evidence = Sub(load(seen[cell].first + lane), load(node.log_rising + lane));
      const Vec density = Sub(load(node.trigamma + lane), load(prior[cell].first + lane));
      const Vec weight = Mul(Mul(load(node.weight + lane), density), exp(Sub(log_evidence, peak)));
      const Vec symbols = Add(load(prior[cell].second + lane), load(seen[cell].second + lane));
      const Vec entropy = Div(Sub(load(node.scaled_digamma + lane), symbols),
                              Add(load(node.concentration + lane), all(samples)));
      mass = Add(mass, weight);
      moment = Add(moment, Mul(weight, entropy));
    }
    Store(mass, kTag, totals.first + lane);
    Store(moment, kTag, totals.second + lane);
  }
  return std::accumulate(totals.second, totals.second + Cell::kNodes, 0.0) /
         std::accumulate(totals.first, totals.first + Cell::kNodes, 0.0);
}

}  // namespace
}  // namespace pufstation::estimators::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pufstation::estimators {

HWY_EXPORT(gamma_row);
HWY_EXPORT(prior_row);
HWY_EXPORT(sum);
HWY_EXPORT(mean);

void fill_gamma_row(std::span<const NodeCell> nodes, double share, double count,
                    const Cell* baseline, Cell* row) {
  HWY_DYNAMIC_DISPATCH(gamma_row)(nodes, share, count, baseline, row);
}

void fill_prior_row(std::span<const NodeCell> nodes, double share, const Cell* gamma_row,
                    Cell* row) {
  HWY_DYNAMIC_DISPATCH(prior_row)(nodes, share, gamma_row, row);
}

void sum_rows(const Cell* table, std::span<const Summand> summands, std::span<Cell> result) {
  HWY_DYNAMIC_DISPATCH(sum)(table, summands, result);
}

double posterior_mean(std::span<const NodeCell> nodes, double samples, const Cell* prior,
                      const Cell* seen) {
  return HWY_DYNAMIC_DISPATCH(mean)(nodes, samples, prior, seen);
}

}  // namespace pufstation::estimators
#endif
