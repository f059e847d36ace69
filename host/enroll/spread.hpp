#pragma once

#include <cstddef>
#include <vector>

namespace pufstation::enroll {

// How the distance between an enrolled chip's responses and some answer is distributed. Over n
// bits its variance is about mean (1 - mean) (clustering / n + correlation).
struct Spread {
  double mean = 0.5;
  // 1 if the bits of one response differ independently; k if they go in groups of k.
  double clustering = 1;
  // What more challenges never average away, because some pairs of chips are simply more alike.
  double correlation = 0;
};

// The chances of each number of differing bits. Two beta-binomial laws have the spread's mean and
// variance: one over all bits, one over bits / clustering independent groups. The first has the
// heavier upper tail and the second the heavier lower one, so each chance is the larger of the two.
class DistanceLaw {
 public:
  DistanceLaw(const Spread& spread, std::size_t bits);

  double at_most(std::size_t differing) const;
  double more_than(std::size_t differing) const;

 private:
  struct Tails {
    Tails(std::size_t trials, double mean, double correlation);
    std::vector<double> at_most;
    std::vector<double> more_than;
  };

  std::size_t bits_;
  std::size_t groups_;
  Tails of_bits_;
  Tails of_groups_;
};

}  // namespace pufstation::enroll
