#pragma once

#include <map>

#include "host/analysis/entropy/survey.hpp"

namespace pufstation::entropy {

struct Mean {
  double value = 0;
  double error = 0;  // standard error
};

// One estimator at one number of boards: what it gives for single bits, and for fair independent
// bits, by which eq. 20 divides. One thread at a time.
class Control {
 public:
  Control(Method method, std::size_t boards);

  Method method() const { return method_; }
  std::size_t boards() const { return boards_; }

  // The estimates of one-bit columns, from Survey::ones.
  Tally tally_bits(std::span<const std::uint64_t> ones);

  // The mean estimate for a fair symbol: exact if possible, else from a seeded simulation with at
  // least `columns` columns, if the boards are not too many.
  Mean fair_symbol(std::uint32_t bits, Progress& progress, std::size_t columns = 0);

  // How much that mean changes if only the boards of one of `windows`, all as large, are taken.
  double fair_shift(std::uint32_t bits, std::span<const Window> windows, std::size_t columns,
                    Progress& progress);

 private:
  bool is_exact(std::uint32_t bits) const;
  double exact_mean(std::uint32_t bits);
  std::optional<double> estimate_bit(std::size_t ones);
  std::vector<Survey> simulate(std::uint32_t bits, std::vector<Window> windows, std::size_t columns,
                               Progress& progress) const;

  Method method_;
  std::size_t boards_;
  std::unique_ptr<estimators::Estimator> bit_estimator_;
  std::map<std::size_t, std::optional<double>> bit_estimates_;
  std::map<std::pair<std::uint32_t, std::size_t>, Mean> fair_;
};

}  // namespace pufstation::entropy
