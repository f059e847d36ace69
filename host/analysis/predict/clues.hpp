#pragma once

#include <Eigen/Core>

#include "host/base/progress.hpp"
#include "host/bits/fleet.hpp"

namespace pufstation::predict {

inline constexpr int kAgreements = 4;

// What an attacker knows about one bit of a chip's next response. Each is positive for a likely 1.
enum Clue : int {
  // From the chip's own earlier responses.
  kOwnBias,
  kAtNearestChallenge,
  kAtLastChallenge,
  kAtChallengeBeforeLast,
  // From the other chips' responses to the same challenge.
  kFleetBias,
  // From both.
  // The fleet's bias among chips that matched it at the nearest challenge, then at those before.
  kAmongThoseWhoAgreed,
  kBlendOfOthers = kAmongThoseWhoAgreed +
                   kAgreements,  // the mixture of other chips that best fitted its history
  kClueCount,
};

// A sample of a fleet's leading responses, cut into three parts by challenge: the chips' known
// history, challenges on which clues are weighed, and held-out ones.
class Clues {
 public:
  static constexpr std::size_t kLeastChallenges = 16;

  // Throws BadInput if there are too few different challenges.
  Clues(const Fleet& fleet, Progress& progress);

  std::size_t boards() const { return signs_.rows(); }
  std::size_t positions() const { return positions_; }
  std::size_t challenges() const { return nearest_.size(); }
  std::size_t history_end() const { return challenges() / 2; }
  std::size_t weighing_end() const { return challenges() - challenges() / 4; }

  // A row for each position and board, in that order. `truth` is +1 or -1.
  void at(std::size_t challenge, Eigen::MatrixXf& clues, Eigen::VectorXf& truth) const;

 private:
  auto signs_at(std::size_t challenge) const {
    return signs_.middleCols(challenge * positions_, positions_).cast<float>();
  }
  void learn_history(Progress& progress);

  std::size_t positions_ = 0;
  Eigen::Matrix<std::int8_t, Eigen::Dynamic, Eigen::Dynamic>
      signs_;  // board by (challenge, position)
  std::vector<std::size_t> nearest_;
  Eigen::MatrixXf own_bias_;  // board by position
  Eigen::MatrixXf blend_;     // board by board, zero on the diagonal
};

}  // namespace pufstation::predict
