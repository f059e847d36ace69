#include "host/analysis/predict/xor_learner.hpp"

#include <numeric>

#include "host/base/random.hpp"

namespace pufstation::predict {
namespace {

using Column = Eigen::Array<float, kBatch, 1>;
using Values = Eigen::Array<float, kBatch, Eigen::Dynamic>;

constexpr float kStartRate = 0.02F;
constexpr float kLeastRate = 0.0005F;
constexpr std::size_t kSearchSteps = 12000;  // an attempt that has not caught on by then is dropped
constexpr std::size_t kLeastStepsPerCheck = 100;
constexpr double kCaughtOn = 0.3;

void chain_values(const Batches& batches, std::size_t batch, const Eigen::MatrixXf& weights,
                  Values& values) {
  values.resize(kBatch, weights.cols());
  for (Eigen::Index chain = 0; chain < weights.cols(); ++chain) {
    weigh_signs(batches[batch], batches.features(), weights.col(chain).data(),
                values.col(chain).data());
  }
}

// One attempt from random weights, by Adam (Kingma and Ba, 2015).
class Attempt {
 public:
  Attempt(const Batches& batches, const Eigen::ArrayXf& padded_truth, std::size_t chains,
          Random& random)
      : batches_(batches), truth_(padded_truth), random_(random), order_(batches.count()) {
    std::iota(order_.begin(), order_.end(), 0);
    const double scale = 1 / std::sqrt(static_cast<double>(batches.features()));
    weights_ = Eigen::MatrixXf::NullaryExpr(
        batches.features(), chains, [&] { return static_cast<float>(scale * random.normal()); });
    slope_ = momentum_ = energy_ = Eigen::ArrayXXf::Zero(batches.features(), chains);
  }

  const Eigen::MatrixXf& weights() const { return weights_; }
  std::size_t steps() const { return steps_; }

  // Returns the number of challenges that it got wrong on the way.
  double pass(float rate) {
    random_.shuffle(order_);
    double wrong = 0;
    for (const std::size_t batch : order_) wrong += step(batch, rate);
    return wrong;
  }

 private:
  double step(std::size_t batch, float rate) {
    chain_values(batches_, batch, weights_, values_);
    const Column truth = truth_.segment<kBatch>(batch * kBatch);
    // The product of the other chains, as that of those before and those after.
    before_.resizeLike(values_);
    Column product = Column::Ones();
    for (Eigen::Index chain = 0; chain < values_.cols(); ++chain) {
      before_.col(chain) = product;
      product *= values_.col(chain);
    }
    const Column margin = product * truth;
    Column after = truth / (1 + margin.max(-30).min(30).exp());
    for (Eigen::Index chain = values_.cols(); chain-- > 0;) {
      const Column pull = before_.col(chain) * after;
      correlate_signs(batches_[batch], batches_.features(), pull.data(), slope_.col(chain).data());
      after *= values_.col(chain);
    }

    const auto count = static_cast<float>(++steps_);
    momentum_ += 0.1F * (slope_ - momentum_);
    energy_ += 0.001F * (slope_.square() - energy_);
    const float unbiased = std::sqrt(1 - std::pow(0.999F, count)) / (1 - std::pow(0.9F, count));
    weights_.array() += rate * unbiased * momentum_ / (energy_.sqrt() + 1e-8F);
    return static_cast<double>((margin < 0).count());
  }

  const Batches& batches_;
  const Eigen::ArrayXf& truth_;
  Random& random_;
  std::vector<std::size_t> order_;
  Eigen::MatrixXf weights_;
  Eigen::ArrayXXf slope_, momentum_, energy_;
  Values values_, before_;
  std::size_t steps_ = 0;
};

}  // namespace

Batches::Batches(const BitMatrix& challenges, std::span<const std::size_t> indices,
                 Features features)
    : features_(challenges.width() + 1),
      signs_((indices.size() + kBatch - 1) / kBatch * kBatch * features_) {
  for (std::size_t at = 0; at < indices.size(); ++at) {
    const ByteSpan challenge = challenges.row(indices[at]);
    std::int8_t* signs = &signs_[at / kBatch * kBatch * features_ + at % kBatch];
    signs[challenges.width() * kBatch] = 1;
    bool parity = false;
    for (std::size_t bit = challenges.width(); bit-- > 0;) {
      parity = (features == Features::kArbiter && parity) != get_bit(challenge, bit);
      signs[bit * kBatch] = static_cast<std::int8_t>(1 - 2 * int{parity});
    }
  }
}

Eigen::ArrayXf XorModel::predict(const Batches& batches) const {
  Eigen::ArrayXf signs(batches.count() * kBatch);
  Values values;
  for (std::size_t batch = 0; batch < batches.count(); ++batch) {
    chain_values(batches, batch, weights, values);
    signs.segment<kBatch>(batch * kBatch) = values.sign().rowwise().prod();
  }
  return signs;
}

XorModel learn_xor_model(const Batches& batches, const Eigen::ArrayXf& truth, std::size_t chains,
                         std::size_t passes, Progress& progress) {
  Eigen::ArrayXf padded_truth = Eigen::ArrayXf::Zero(batches.count() * kBatch);
  padded_truth.head(truth.size()) = truth;
  const std::size_t passes_per_check =
      (kLeastStepsPerCheck + batches.count() - 1) / batches.count();
  Random random(chains);
  XorModel best;
  for (std::size_t used = 0; used < passes;) {
    Attempt attempt(batches, padded_truth, chains, random);
    double least_error = 1;
    // Once it has caught on, the rate is halved whenever the error stops falling.
    for (float rate = kStartRate, idle = 0; rate >= kLeastRate;) {
      double wrong = 0;
      for (std::size_t pass = 0; pass < passes_per_check; ++pass) wrong = attempt.pass(rate);
      used += passes_per_check;
      progress.advance(passes_per_check);
      const double error = wrong / static_cast<double>(truth.size());
      if (error < best.training_error) best = {attempt.weights(), error};
      idle = error < 0.99 * least_error ? 0 : idle + 1;
      least_error = std::min(least_error, error);
      const bool is_settling = least_error < kCaughtOn || chains == 1;
      if (!is_settling && (used >= passes || attempt.steps() >= kSearchSteps)) break;
      if (is_settling && idle >= 20) std::tie(rate, idle) = std::pair(rate / 2, 0.0F);
    }
    // Chains enough can fit half of a small set by rote, so only a close fit ends the search.
    if (chains == 1 || best.training_error < kCaughtOn / 2) break;
  }
  return best;
}

}  // namespace pufstation::predict
