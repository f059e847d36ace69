// Wu and Yang, "Minimax rates of entropy estimation on large alphabets via best polynomial
// approximation" (2016), with the defaults of their program.
#include "host/analysis/estimators/methods.hpp"
#include "host/analysis/estimators/minimax.hpp"

namespace pufstation::estimators {
namespace {

class WuYang final : public SumOverSymbols {
 public:
  explicit WuYang(const Setup& setup)
      : samples_(setup.samples),
        alphabet_(setup.alphabet()),
        degree_(static_cast<std::uint32_t>(1.6 * std::log(alphabet_))),
        reach_(3.5 * std::log(alphabet_)),
        polynomial_(minimax_polynomial(degree_)) {}

  // Unseen symbols count too: all are taken as unseen, and each term replaces one.
  double offset() const override { return kBitsPerNat * alphabet_ * nats(0); }
  double term(std::uint32_t count) const override { return kBitsPerNat * (nats(count) - nats(0)); }

 private:
  double nats(std::uint32_t count) const {
    if (count > degree_) return corrected_term(count, samples_);
    long double sum = polynomial_[0];
    long double power = 1;
    for (std::uint32_t m = 0; m < count; ++m) {
      power *= (count - m) / reach_;
      sum += polynomial_[m + 1] * power;
    }
    return static_cast<double>((reach_ * sum + count * std::log(samples_ / reach_)) / samples_);
  }

  double samples_;
  double alphabet_;
  std::uint32_t degree_;
  long double reach_;
  std::span<const long double> polynomial_;
};

}  // namespace

std::unique_ptr<Estimator> make_wy(const Setup& setup) { return std::make_unique<WuYang>(setup); }

}  // namespace pufstation::estimators
