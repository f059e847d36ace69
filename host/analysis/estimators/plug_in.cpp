// The maximum-likelihood estimate, and the same with Miller's (1955) correction.
#include "host/analysis/estimators/methods.hpp"

namespace pufstation::estimators {
namespace {

class PlugIn final : public SumOverSymbols {
 public:
  explicit PlugIn(const Setup& setup)
      : samples_(setup.samples),
        correction_(setup.method == Method::kMillerMadow ? kBitsPerNat / (2 * samples_) : 0) {}

  double offset() const override { return -correction_; }
  double term(std::uint32_t count) const override {
    return kBitsPerNat * plug_in_term(count, samples_) + correction_;
  }

 private:
  double samples_;
  double correction_;
};

}  // namespace

std::unique_ptr<Estimator> make_plug_in(const Setup& setup) {
  return std::make_unique<PlugIn>(setup);
}

}  // namespace pufstation::estimators
