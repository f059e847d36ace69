#pragma once

#include <array>
#include <functional>

#include "host/analysis/bitflip/flip_counts.hpp"
#include "host/analysis/bitflip/sampling.hpp"

namespace pufstation::bitflip {

// Test 1 of the paper.
struct BoardScore {
  std::vector<double> flip_probability;  // S_j; NaN at a position without pairs
  double i2o1 = 0;
  std::optional<Range> i2o1_interval;
  double total_influence = 0;
};

inline constexpr std::array kPercentiles = {0, 10, 25, 50, 75, 90, 100};

struct PositionScore {
  std::uint64_t pairs = 0;
  Figure mean;
  std::optional<Range> ideal_range;
  std::array<double, kPercentiles.size()> percentiles{};
  std::vector<Figure> inner_percentiles;  // all but the extremes
  double affine_share = 0;
};

// Test 2 of the paper.
struct Scores {
  Figure mean_i2o1;
  Figure a2o1;
  Figure gap;
  Figure affine_share;
  Figure non_affine_share;
  Figure flip_probability;  // over boards and positions
  Figure total_influence;
  std::vector<PositionScore> positions;
  std::vector<BoardScore> boards;
};

// Turns counts into scores, one board at a time.
//
// Every score is, near the estimate, a weighted sum of the S_j. Its error then splits into a
// share for each group of pairs and a share for each board, and an interval allows for both.
class Scorer {
 public:
  // Each of a pair's `response_bits` bits is a trial.
  explicit Scorer(FlipCounts pairs, std::size_t response_bits = 1);

  // `adjust`, if given, maps each estimated S_j to the one to be scored.
  void add(const FlipCounts& flips, const std::function<double(double)>& adjust = {});
  Scores scores() const;

 private:
  using GroupErrors = std::array<double, kGroups>;
  // A score's error shares, each still multiplied by the number of boards.
  struct Errors {
    GroupErrors groups{};
    std::vector<double> boards;  // apart from their mean
  };

  PositionScore position_score(std::size_t position) const;
  Errors errors_of_sum(const std::vector<double>& weights) const;
  std::optional<Range> interval(double value, const Errors& errors, double most) const;

  FlipCounts pairs_;
  std::size_t response_bits_;
  std::size_t used_groups_ = 0;
  std::vector<BoardScore> boards_;
  std::vector<GroupErrors> position_errors_;
  GroupErrors i2o1_errors_{};
  double gains_ = 0;  // the sum over the boards of what `adjust` does to the floor of I2O1
};

}  // namespace pufstation::bitflip
