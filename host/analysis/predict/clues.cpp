#include "host/analysis/predict/clues.hpp"

#include <tbb/parallel_for.h>

#include <Eigen/Cholesky>

#include "host/analysis/predict/held_out.hpp"
#include "host/base/error.hpp"
#include "host/base/random.hpp"

namespace pufstation::predict {
namespace {

// Blending chips is quadratic in their number, so these bound the sample.
constexpr std::size_t kMostBoards = 256;
constexpr std::size_t kMostPositions = 256;
constexpr std::size_t kMostBitsPerBoard = std::size_t{1} << 17;
constexpr std::size_t kMostChallenges = 32768;
// Far enough back to reach the base of a flip set.
constexpr std::size_t kLeastLookBack = 64;

std::vector<std::size_t> nearest_earlier(const BitMatrix& challenges,
                                         const std::vector<std::size_t>& used) {
  const std::size_t look_back = std::max(kLeastLookBack, 2 * challenges.width());
  std::vector<std::size_t> nearest(used.size());
  tbb::parallel_for(std::size_t{1}, used.size(), [&](std::size_t index) {
    std::uint64_t least = UINT64_MAX;
    for (std::size_t back = 1; back <= std::min(index, look_back) && least > 1; ++back) {
      const std::uint64_t distance =
          hamming_distance(challenges.row(used[index]), challenges.row(used[index - back]));
      if (distance < least) std::tie(least, nearest[index]) = std::pair(distance, index - back);
    }
  });
  return nearest;
}

// For each chip and position, the mean sign `now` of the other chips that had its sign `then`. The
// divisor is one more than their number, as for an unseen fair vote.
Eigen::MatrixXf bias_among_alike(const Eigen::MatrixXf& now, const Eigen::MatrixXf& then) {
  Eigen::MatrixXf bias(now.rows(), now.cols());
  for (Eigen::Index position = 0; position < now.cols(); ++position) {
    const auto own = now.col(position).array();
    const auto side = then.col(position).array();
    const auto sum = (own.sum() + side * (own * side).sum()) / 2;
    const auto count = (static_cast<float>(now.rows()) + side * side.sum()) / 2;
    bias.col(position) = (sum - own) / count;
  }
  return bias;
}

// One from each of `count` equal parts of [0, all): a fixed stride would always meet the same bit
// of every byte.
std::vector<std::size_t> spread_choice(std::size_t count, std::size_t all) {
  Random random(1);
  std::vector<std::size_t> chosen(count);
  for (std::size_t part = 0; part < count; ++part) {
    const std::size_t first = part * all / count;
    chosen[part] = first + random.below((part + 1) * all / count - first);
  }
  return chosen;
}

}  // namespace

Clues::Clues(const Fleet& fleet, Progress& progress) {
  const FleetShape& shape = fleet.shape();
  positions_ = std::min(shape.response_bits, kMostPositions);
  const std::size_t leading =
      std::min({shape.challenges, kMostBitsPerBoard / positions_, kMostChallenges});
  const BitMatrix challenges = fleet.challenges(0, leading);
  const std::vector<std::size_t> used = first_occurrences(challenges);
  if (used.size() < kLeastChallenges) {
    throw BadInput(
        "prediction needs at least {} different challenges, and the run has {}; collect more",
        kLeastChallenges, used.size());
  }
  nearest_ = nearest_earlier(challenges, used);

  const std::size_t board_count = std::min(shape.boards, kMostBoards);
  const std::vector<std::size_t> chosen_boards = spread_choice(board_count, shape.boards);
  const std::vector<std::size_t> chosen_positions = spread_choice(positions_, shape.response_bits);
  decltype(signs_) by_board(used.size() * positions_, board_count);
  tbb::parallel_for(std::size_t{0}, board_count, [&](std::size_t board) {
    Responses responses;
    fleet.read_reference(chosen_boards[board], 0, leading, responses);
    std::int8_t* sign = by_board.col(board).data();
    for (const std::size_t index : used) {
      for (const std::size_t position : chosen_positions) {
        *sign++ = static_cast<std::int8_t>(2 * int{responses.bit(index, position)} - 1);
      }
    }
  });
  signs_ = by_board.transpose();
  learn_history(progress);
}

// One inverse gives every chip's ridge regression on all the others.
void Clues::learn_history(Progress& progress) {
  constexpr Eigen::Index kColumnsAtOnce = 2048;
  const auto columns = static_cast<Eigen::Index>(history_end() * positions_);
  own_bias_.setZero(boards(), positions_);
  for (std::size_t challenge = 0; challenge < history_end(); ++challenge)
    own_bias_ += signs_at(challenge);
  own_bias_ /= static_cast<float>(history_end());

  progress.begin("bits of history learned", columns);
  Eigen::MatrixXf products = Eigen::MatrixXf::Zero(boards(), boards());
  for (Eigen::Index first = 0; first < columns; first += kColumnsAtOnce) {
    const Eigen::MatrixXf part =
        signs_.middleCols(first, std::min(kColumnsAtOnce, columns - first)).cast<float>();
    products.selfadjointView<Eigen::Lower>().rankUpdate(part);
    progress.advance(part.cols());
  }
  products.diagonal().array() += static_cast<float>(boards());
  const Eigen::MatrixXf inverse =
      products.llt().solve(Eigen::MatrixXf::Identity(boards(), boards()));
  blend_ = -(inverse.diagonal().cwiseInverse().asDiagonal() * inverse);
  blend_.diagonal().setZero();
}

void Clues::at(std::size_t challenge, Eigen::MatrixXf& clues, Eigen::VectorXf& truth) const {
  const Eigen::MatrixXf now = signs_at(challenge);
  const Eigen::MatrixXf near = signs_at(nearest_[challenge]);
  truth = now.reshaped();
  clues.resize(truth.size(), kClueCount);
  clues.col(kOwnBias) = own_bias_.reshaped();
  clues.col(kAtNearestChallenge) = near.reshaped();
  clues.col(kAtLastChallenge) = Eigen::MatrixXf(signs_at(challenge - 1)).reshaped();
  clues.col(kAtChallengeBeforeLast) = Eigen::MatrixXf(signs_at(challenge - 2)).reshaped();
  clues.col(kBlendOfOthers) = Eigen::MatrixXf(blend_ * now).reshaped();

  const Eigen::MatrixXf everyone = Eigen::MatrixXf::Ones(now.rows(), now.cols());
  clues.col(kFleetBias) = bias_among_alike(now, everyone).reshaped();
  for (std::size_t back = 0; back < kAgreements; ++back) {
    const std::size_t earlier = std::max(nearest_[challenge], back) - back;
    clues.col(kAmongThoseWhoAgreed + back) = bias_among_alike(now, signs_at(earlier)).reshaped();
  }
}

}  // namespace pufstation::predict
