#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

namespace pufstation::estimators {

// The mean of many estimates. Its sums are integers, so their order, and with it the number of
// threads, cannot change the result.
class Tally {
 public:
  // Takes values below 2^15.
  void add(std::optional<double> bits, std::uint64_t times = 1) {
    if (!bits) {
      undefined_ += times;
      return;
    }
    const auto fixed = static_cast<std::int64_t>(*bits * kUnit);
    const __int128_t coarse = fixed >> kCoarseShift;
    sum_ += static_cast<__int128_t>(fixed) * times;
    squares_ += coarse * coarse * times;
    defined_ += times;
  }

  Tally& operator+=(const Tally& other) {
    sum_ += other.sum_;
    squares_ += other.squares_;
    defined_ += other.defined_;
    undefined_ += other.undefined_;
    return *this;
  }

  std::uint64_t columns() const { return defined_ + undefined_; }
  std::uint64_t undefined() const { return undefined_; }

  // Over the estimates that are defined.
  std::optional<double> mean() const {
    if (defined_ == 0) return std::nullopt;
    return static_cast<double>(sum_) / static_cast<double>(defined_) / kUnit;
  }

  // The standard error of that mean, if the estimates are independent.
  double error() const {
    if (defined_ < 2) return 0;
    const auto number = static_cast<double>(defined_);
    const double unit = kUnit / (1 << kCoarseShift);
    const double variance =
        static_cast<double>(squares_) / number / unit / unit - *mean() * *mean();
    return std::sqrt(std::max(variance, 0.0) / (number - 1));
  }

 private:
  static constexpr double kUnit = 0x1p48;
  static constexpr int kCoarseShift = 20;

  __int128_t sum_ = 0;
  __int128_t squares_ = 0;
  std::uint64_t defined_ = 0;
  std::uint64_t undefined_ = 0;
};

}  // namespace pufstation::estimators
