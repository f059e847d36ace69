#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "host/analysis/estimators/profile.hpp"
#include "host/analysis/estimators/tally.hpp"

namespace pufstation::estimators {

enum class Method { kMle, kMillerMadow, kCdmDber, kCdmDsyn, kJvhw, kWy, kPmlKnown, kPmlFree };

inline constexpr std::array kMethods = {Method::kMle,      Method::kMillerMadow, Method::kCdmDber,
                                        Method::kCdmDsyn,  Method::kJvhw,        Method::kWy,
                                        Method::kPmlKnown, Method::kPmlFree};

std::string_view name_of(Method method);
Method method_named(std::string_view name);

// The others see only how often symbols occur, not their weights.
constexpr bool uses_weights(Method method) {
  return method == Method::kCdmDber || method == Method::kCdmDsyn;
}

inline constexpr std::uint32_t kMostSamples = 200'000'000;

// CDM's integral is defined by 500 nodes. About 50 of them give it within 0.0001 bit per bit.
enum class Quadrature { kFull, kShort };

struct Setup {
  Method method = Method::kCdmDber;
  std::uint32_t samples = 0;      // 1 to kMostSamples
  std::uint32_t symbol_bits = 0;  // 1 to 32
  Quadrature quadrature = Quadrature::kFull;
  std::size_t table_bytes = std::size_t{16} << 20;  // what it may keep between columns

  double alphabet() const { return std::ldexp(1.0, static_cast<int>(symbol_bits)); }
};

// Why this estimator is known to overstate entropy here, if it is.
std::optional<std::string> overstates(const Setup& setup);

// Estimates the entropy, in bits, of any number of columns of one size. One thread at a time.
class Estimator {
 public:
  virtual ~Estimator() = default;

  // Unset where the estimate is undefined.
  virtual std::optional<double> estimate(Profile profile) = 0;

  // Faster where only the mean is wanted: the estimate reaches `tally` by the next flush().
  virtual void add(Profile profile, Tally& tally) { tally.add(estimate(profile)); }
  virtual void flush(Tally& /*tally*/) {}
};

// An estimate of the form max(0, offset + the sum of term(count) over the symbols seen), which can
// be added up while the samples are counted.
class SumOverSymbols : public Estimator {
 public:
  virtual double offset() const = 0;
  virtual double term(std::uint32_t count) const = 0;

  std::optional<double> estimate(Profile profile) final;
};

std::unique_ptr<Estimator> make_estimator(const Setup& setup);

}  // namespace pufstation::estimators
