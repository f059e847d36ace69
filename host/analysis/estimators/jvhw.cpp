// Jiao, Venkat, Han and Weissman, "Minimax estimation of functionals of discrete distributions"
// (2015): a polynomial for rare symbols, the corrected plug-in for common ones, and a blend
// between.
#include "host/analysis/estimators/memo.hpp"
#include "host/analysis/estimators/methods.hpp"
#include "host/analysis/estimators/minimax.hpp"

namespace pufstation::estimators {
namespace {

class Jvhw final : public Estimator {
 public:
  explicit Jvhw(const Setup& setup)
      : samples_(setup.samples),
        degree_(std::min(22.0, 4 + std::ceil(1.2 * std::log(samples_)))),
        polynomial_(minimax_polynomial(degree_)) {}

  std::optional<double> estimate(Profile profile) override {
    std::uint64_t singles = 0;
    for (const Term& each : profile) singles += each.count == 1 ? each.symbols : 0;
    double nats = 0;
    for (const Term& each : profile) {
      nats += each.symbols *
              terms_.get(singles << 32 | each.count, [&] { return term(each.count, singles); });
    }
    return kBitsPerNat * nats;
  }

 private:
  double term(std::uint32_t count, std::uint64_t singles) const {
    const double plain = corrected_term(count, samples_);
    if (singles == 0 || samples_ < degree_) return plain;
    const double reach = polynomial_reach(static_cast<double>(singles));
    const double blend = std::clamp(2 * count / (samples_ * reach) - 1, 0.0, 1.0);
    if (blend == 1) return plain;
    return std::max(0.0, blend * plain + (1 - blend) * polynomial_term(count, reach));
  }

  // The probability up to which the polynomial serves. The constants are the authors' tuning.
  double polynomial_reach(double singles) const {
    const double log_samples = std::log(samples_);
    const double y = std::log(samples_ / singles);
    const double factor = samples_ >= 200 && y <= 1.5
                              ? 0.184831781602259 + 1.09787328176926 * y - 0.530556484842359 * y * y
                              : 0.4679 + 0.3303 * y;
    return 4 * std::max(factor, 1 / (1.9 * log_samples)) * log_samples / samples_;
  }

  // Falling factorials make this an unbiased estimate of the polynomial.
  double polynomial_term(std::uint32_t count, long double reach) const {
    long double sum = polynomial_[0];
    long double power = 1;
    for (std::uint32_t m = 0; m < std::min(degree_, count); ++m) {
      power *= (count - m) / ((samples_ - m) * reach);
      sum += polynomial_[m + 1] * power;
    }
    return static_cast<double>(reach * sum - count / samples_ * std::log(reach));
  }

  double samples_;
  std::uint32_t degree_;
  std::span<const long double> polynomial_;
  Memo<double> terms_;
};

}  // namespace

std::unique_ptr<Estimator> make_jvhw(const Setup& setup) { return std::make_unique<Jvhw>(setup); }

}  // namespace pufstation::estimators
