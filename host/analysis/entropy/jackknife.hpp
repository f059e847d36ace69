#pragma once

#include <vector>

#include "host/analysis/entropy/symbols.hpp"

namespace pufstation::entropy {

struct Interval {
  double low = 0;
  double high = 0;

  Interval limited(double least, double most) const;
};

// An estimate, with what is known of its error.
struct Figure {
  double value = 0;
  // How it moves when each of a Jackknife's groups is left out.
  std::vector<double> shifts;
  // Its deviations in equal batches of challenges, scaled so that their standard deviation is the
  // standard error due to the choice of challenges.
  std::vector<double> batches;
  double other_error = 0;  // any further standard error
  // How far below and above the value a known bias may put the truth.
  double slack_below = 0;
  double slack_above = 0;
};

// For figures of the same boards and challenges. What moves both alike cancels.
Figure operator-(const Figure& first, const Figure& second);

// Leaves out up to ten equal groups of boards in turn. Boards are never drawn with replacement:
// to an entropy estimator, a board drawn twice is a collision.
class Jackknife {
 public:
  explicit Jackknife(std::size_t boards);

  // The boards that each replicate keeps. Two boards allow none.
  const std::vector<Window>& windows() const { return windows_; }

  // A figure that is a mean over boards, passed through `transform`.
  Figure of_mean(const std::vector<double>& per_board, double (*transform)(double)) const;

  // How far the figure exceeds the truth, if that falls as 1 / boards.
  double bias(const Figure& figure) const;

  // A 95 % interval, which allows for the estimator's bias as well as for the choice of boards and
  // challenges.
  Interval interval(const Figure& figure) const;

 private:
  // Boards kept for each one left out.
  double leverage() const;

  std::size_t boards_;
  std::vector<Window> windows_;
};

}  // namespace pufstation::entropy
