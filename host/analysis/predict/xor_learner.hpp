#pragma once

#include <Eigen/Core>

#include "host/analysis/predict/sign_kernels.hpp"
#include "host/base/progress.hpp"
#include "host/bits/bit_matrix.hpp"

// Logistic regression on a product of linear functions, after Rührmair et al., CCS 2010.
namespace pufstation::predict {

enum class Features {
  kArbiter,  // the parity of each suffix of the challenge
  kRing,     // its bits themselves
};

// Challenges as features, in batches. The last batch is filled with zeros, which teach nothing.
class Batches {
 public:
  Batches(const BitMatrix& challenges, std::span<const std::size_t> indices, Features features);

  std::size_t count() const { return signs_.size() / (features_ * kBatch); }
  std::size_t features() const { return features_; }
  const std::int8_t* operator[](std::size_t batch) const {
    return &signs_[batch * features_ * kBatch];
  }

 private:
  std::size_t features_;
  std::vector<std::int8_t> signs_;
};

struct XorModel {
  Eigen::MatrixXf weights;  // a column for each chain
  double training_error = 1;

  // +1 or -1 for each challenge, and 0 for the filling.
  Eigen::ArrayXf predict(const Batches& batches) const;
};

// `truth` has +1 or -1 for each challenge. Starts afresh until a model learns, or `passes` over the
// data are used up; advances `progress` by each.
XorModel learn_xor_model(const Batches& batches, const Eigen::ArrayXf& truth, std::size_t chains,
                         std::size_t passes, Progress& progress);

}  // namespace pufstation::predict
