#include "host/analysis/predict/fleet_attack.hpp"

#include <tbb/parallel_for.h>

#include <Eigen/Cholesky>
#include <array>

#include "host/analysis/predict/clues.hpp"

namespace pufstation::predict {
namespace {

constexpr std::size_t kMostWeighingBits = 400'000;
constexpr int kNewtonSteps = 6;

struct ClueRange {
  int first;
  int count;
};

constexpr std::array kAttacks = {ClueRange{kOwnBias, kFleetBias}, ClueRange{kFleetBias, 1},
                                 ClueRange{kOwnBias, kClueCount}};

// Logistic regression by Newton's method. The weights of clues outside `range` stay zero.
Eigen::VectorXf weigh(const Eigen::MatrixXf& all_clues, const Eigen::VectorXf& truth,
                      ClueRange range) {
  const auto clues = all_clues.middleCols(range.first, range.count);
  Eigen::VectorXf weights = Eigen::VectorXf::Zero(range.count);
  for (int step = 0; step < kNewtonSteps; ++step) {
    const Eigen::ArrayXf wrong =
        1 / (1 + (truth.array() * (clues * weights).array()).min(30).exp());
    const Eigen::VectorXf slope = clues.transpose() * (wrong * truth.array()).matrix() - weights;
    Eigen::MatrixXf curvature =
        clues.transpose() * (wrong * (1 - wrong)).matrix().asDiagonal() * clues;
    // Two clues may be the very same, as for Gray codes.
    curvature.diagonal().array() += 1 + 1e-4F * curvature.diagonal().array();
    weights += curvature.llt().solve(slope);
  }
  Eigen::VectorXf all_weights = Eigen::VectorXf::Zero(kClueCount);
  all_weights.segment(range.first, range.count) = weights;
  return all_weights;
}

// One column for each attack. Spread evenly, a sample of the bits is enough for so few weights.
Eigen::MatrixXf weigh_attacks(const Clues& clues) {
  const std::size_t bits = clues.boards() * clues.positions();
  const std::size_t available = clues.weighing_end() - clues.history_end();
  const std::size_t taken =
      std::min(available, std::max<std::size_t>(32, kMostWeighingBits / bits));
  const std::size_t stride = (taken * bits / kMostWeighingBits) | 1;
  const auto rows = static_cast<Eigen::Index>(bits / stride);
  Eigen::MatrixXf sample(rows * taken, kClueCount);
  Eigen::VectorXf sample_truth(sample.rows());
  tbb::parallel_for(std::size_t{0}, taken, [&](std::size_t index) {
    Eigen::MatrixXf given;
    Eigen::VectorXf truth;
    clues.at(clues.history_end() + index * available / taken, given, truth);
    const auto chosen = Eigen::seqN(index % stride, rows, stride);
    sample.middleRows(index * rows, rows) = given(chosen, Eigen::all);
    sample_truth.segment(index * rows, rows) = truth(chosen);
  });
  Eigen::MatrixXf weights(kClueCount, kAttacks.size());
  tbb::parallel_for(std::size_t{0}, kAttacks.size(), [&](std::size_t attack) {
    weights.col(attack) = weigh(sample, sample_truth, kAttacks[attack]);
  });
  return weights;
}

}  // namespace

FleetAttack attack_fleet(const Fleet& fleet, Progress& progress) {
  const Clues clues(fleet, progress);
  const Eigen::MatrixXf weights = weigh_attacks(clues);

  const std::size_t held_out = clues.challenges() - clues.weighing_end();
  Eigen::MatrixXd errors(held_out, kAttacks.size());
  progress.begin("held-out challenges predicted", held_out);
  tbb::parallel_for(std::size_t{0}, held_out, [&](std::size_t index) {
    Eigen::MatrixXf given;
    Eigen::VectorXf truth;
    clues.at(clues.weighing_end() + index, given, truth);
    for (Eigen::Index attack = 0; attack < weights.cols(); ++attack) {
      // A predictor with no opinion is wrong half the time.
      const Eigen::ArrayXf right = (given * weights.col(attack)).array() * truth.array();
      errors(index, attack) = (1 - right.sign().mean()) / 2;
    }
    progress.advance();
  });

  const auto summary = [&](Eigen::Index attack) {
    HeldOutError error =
        summarise_errors({errors.col(attack).data(), held_out}, clues.boards() * clues.positions());
    error.boards = clues.boards();
    error.training_challenges = clues.weighing_end();
    return error;
  };
  if (clues.boards() < 2) return {.own_history = summary(0), .positions = clues.positions()};
  return {summary(0), summary(1), summary(2), clues.positions()};
}

}  // namespace pufstation::predict
