#pragma once

#include "host/analysis/entropy/symbols.hpp"
#include "host/analysis/estimators/estimator.hpp"

namespace pufstation::entropy {

// Counts the symbols of columns, and tallies their estimates. This is where the time goes.
class SymbolCounter {
 public:
  // Columns are counted side by side, as one alone would wait on its own counters.
  static constexpr std::size_t kAbreast = 4;
  using Columns = std::array<const std::uint16_t*, kAbreast>;

  explicit SymbolCounter(const estimators::Setup& setup);

  // One column, as the count of every symbol.
  void add_counts(std::span<const std::uint32_t> counts);
  // Columns as their samples. Only the first `wanted` are tallied, but all must be readable.
  void add_samples(const Columns& columns, std::size_t wanted);

  const estimators::Tally& finish();

 private:
  void add_up_terms(const Columns& columns, std::size_t wanted);
  void build_profiles(const Columns& columns, std::size_t wanted);
  estimators::Profile take_profile(std::uint16_t* ranks);
  void reset_counters(const Columns& columns);

  std::size_t samples_;
  std::size_t alphabet_;
  std::unique_ptr<estimators::Estimator> estimator_;
  estimators::Tally tally_;

  // For a SumOverSymbols: the term at each count, and what one more sample adds to it.
  double offset_ = 0;
  std::vector<double> terms_;
  std::vector<double> steps_;

  // For the others: how many symbols of each weight occur more than r times, [column][weight][r].
  // Estimators that ignore weights take all symbols for one weight.
  std::size_t weights_ = 1;
  std::vector<std::uint16_t> ranks_;
  std::vector<estimators::Term> profile_;

  std::vector<std::uint16_t> counters_;  // [column][symbol]
};

}  // namespace pufstation::entropy
