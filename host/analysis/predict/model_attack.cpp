#include "host/analysis/predict/model_attack.hpp"

#include <tbb/parallel_for.h>

#include "host/analysis/predict/xor_learner.hpp"

namespace pufstation::predict {
namespace {

constexpr std::size_t kMostFeatureBytes = std::size_t{64} << 20;
// Multiply-adds of one direction that training may take: a few seconds.
constexpr double kWork = 1.2e10;
constexpr double kGoodEnough = 0.1;

using Indices = std::span<const std::size_t>;

Eigen::ArrayXf signs_of(const Responses& responses, Indices indices) {
  Eigen::ArrayXf signs(indices.size());
  for (std::size_t at = 0; at < indices.size(); ++at)
    signs[at] = responses.bit(indices[at], 0) ? -1 : 1;
  return signs;
}

// One design's view of the challenges: the last tenth is held out.
class Lesson {
 public:
  Lesson(const BitMatrix& challenges, Indices indices, Design design, double effort)
      : design_(design),
        training_(indices.first(indices.size() - std::max<std::size_t>(2, indices.size() / 10))),
        held_out_(indices.subspan(training_.size())),
        training_batches_(challenges, training_, features()),
        held_out_batches_(challenges, held_out_, features()) {
    const std::size_t per_pass = training_batches_.count() * kBatch *
                                 std::max<std::size_t>(64, challenges.width()) * design.chains;
    passes_ = std::clamp(effort * kWork / static_cast<double>(per_pass), 1.0, 3000 * effort + 1);
  }

  std::size_t passes() const { return passes_; }
  std::size_t training_challenges() const { return training_.size(); }

  // For each held-out challenge, 1 if the model learned from this chip gets it wrong.
  Eigen::ArrayXd errors(const Responses& responses, Progress& progress) const {
    const XorModel model = learn_xor_model(training_batches_, signs_of(responses, training_),
                                           design_.chains, passes_, progress);
    const Eigen::ArrayXf predicted = model.predict(held_out_batches_).head(held_out_.size());
    return ((1 - predicted * signs_of(responses, held_out_)) / 2).cast<double>();
  }

 private:
  Features features() const { return design_.is_ring ? Features::kRing : Features::kArbiter; }

  Design design_;
  Indices training_;
  Indices held_out_;
  Batches training_batches_;
  Batches held_out_batches_;
  std::size_t passes_;
};

Design choose_design(std::span<const Design> candidates, const BitMatrix& challenges,
                     Indices indices, const Responses& responses, double effort,
                     Progress& progress) {
  if (candidates.size() == 1) return candidates.front();
  Design best;
  double least_error = 2;
  for (const Design& design : candidates) {
    const Lesson lesson(challenges, indices.first(indices.size() - indices.size() / 10), design,
                        effort / 3);
    progress.begin("passes to choose a model", lesson.passes());
    const double error = lesson.errors(responses, progress).mean();
    if (error < least_error) std::tie(best, least_error) = std::pair(design, error);
    if (least_error < kGoodEnough) break;
  }
  return best;
}

}  // namespace

ModelAttack attack_with_model(const Fleet& fleet, std::span<const Design> candidates,
                              std::size_t boards, double effort, Progress& progress) {
  const FleetShape& shape = fleet.shape();
  const std::size_t leading = std::min(
      shape.challenges, kMostFeatureBytes / std::max<std::size_t>(64, shape.challenge_bits));
  const BitMatrix challenges = fleet.challenges(0, leading);
  const std::vector<std::size_t> indices = first_occurrences(challenges);
  std::vector<Responses> responses(std::min(boards, shape.boards));
  for (std::size_t board = 0; board < responses.size(); ++board) {
    fleet.read_reference(board, 0, leading, responses[board]);
  }

  const Design design =
      choose_design(candidates, challenges, indices, responses.front(), effort, progress);
  const Lesson lesson(challenges, indices, design, effort);
  progress.begin("passes of training, at most", lesson.passes() * responses.size());
  std::vector<Eigen::ArrayXd> errors(responses.size());
  tbb::parallel_for(std::size_t{0}, responses.size(), [&](std::size_t board) {
    errors[board] = lesson.errors(responses[board], progress);
  });
  Eigen::ArrayXd mean = Eigen::ArrayXd::Zero(errors.front().size());
  for (const Eigen::ArrayXd& of_board : errors)
    mean += of_board / static_cast<double>(errors.size());

  HeldOutError error = summarise_errors(std::span(mean.data(), mean.size()), responses.size());
  error.boards = responses.size();
  error.training_challenges = lesson.training_challenges();
  return {design, error};
}

}  // namespace pufstation::predict
