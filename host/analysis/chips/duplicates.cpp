#include "host/analysis/chips/duplicates.hpp"

#include <tbb/parallel_for.h>

#include <boost/math/distributions/normal.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/pending/disjoint_sets.hpp>
#include <mutex>
#include <numeric>

#include "host/analysis/chips/robust.hpp"
#include "host/base/random.hpp"

namespace pufstation::chips {
namespace {

constexpr std::size_t kSpreadPairs = 2000;
constexpr std::size_t kLeastBoardsForSpread = 8;

// Whether two chips are too alike. Chips of one design differ by more than counting noise explains,
// so a pair must also be far below what its biases, or the fleet's own spread, allow.
class DuplicateRule {
 public:
  DuplicateRule(const std::vector<Survey>& surveys, std::size_t bits, double independent_bits,
                double false_alarms)
      : surveys_(surveys), bits_(static_cast<double>(bits)), independent_bits_(independent_bits) {
    const auto boards = static_cast<double>(surveys.size());
    chance_ = false_alarms / (boards * (boards - 1) / 2);
    for (const Survey& survey : surveys) {
      ones_.push_back(static_cast<double>(count_ones(survey.leading)) / bits_);
    }
    Random random(1);
    std::vector<double> sample(kSpreadPairs);
    for (double& value : sample) {
      const std::size_t first = random.below(surveys.size());
      value = distance(first, (first + 1 + random.below(surveys.size() - 1)) % surveys.size());
    }
    mean_ = std::accumulate(sample.begin(), sample.end(), 0.0) / kSpreadPairs;
    const RobustSpread spread(sample);
    // Half as far again, since a small fleet shows its spread only roughly.
    const double deviations = -1.5 * boost::math::quantile(boost::math::normal(), chance_);
    if (surveys.size() >= kLeastBoardsForSpread)
      outlier_ = spread.median - deviations * spread.deviation;
  }

  double distance(std::size_t first, std::size_t second) const {
    return static_cast<double>(
               hamming_distance(surveys_[first].leading, surveys_[second].leading)) /
           bits_;
  }

  bool holds(std::size_t first, std::size_t second, double between) const {
    const double unrelated =
        ones_[first] * (1 - ones_[second]) + ones_[second] * (1 - ones_[first]);
    if (between >= unrelated / 2 || (between > unrelated / 4 && between >= outlier_)) return false;
    const double expected = std::clamp(mean_, unrelated / 2, unrelated);
    const double differing = between * independent_bits_;
    return boost::math::ibetac(differing + 1, independent_bits_ - differing, expected) < chance_;
  }

 private:
  const std::vector<Survey>& surveys_;
  double bits_;
  double independent_bits_;
  double chance_;
  std::vector<double> ones_;
  double mean_;
  double outlier_ = 0;
};

void keep_better(Neighbour& kept, const Neighbour& other) {
  if (std::tuple(!other.is_duplicate, other.distance, other.board) <
      std::tuple(!kept.is_duplicate, kept.distance, kept.board)) {
    kept = other;
  }
}

}  // namespace

Kinship find_duplicates(const std::vector<Survey>& surveys, std::size_t bits,
                        double independent_bits, double false_alarms, Progress& progress) {
  const std::size_t boards = surveys.size();
  const DuplicateRule rule(surveys, bits, independent_bits, false_alarms);
  Kinship kinship{.neighbours = std::vector(boards, Neighbour{.board = boards})};
  boost::disjoint_sets_with_storage<> families(boards);
  std::mutex mutex;
  progress.begin("pairs of chips compared", boards * (boards - 1) / 2);
  tbb::parallel_for(std::size_t{1}, boards, [&](std::size_t board) {
    std::vector<Neighbour> earlier(board);
    for (std::size_t other = 0; other < board; ++other) {
      const double distance = rule.distance(board, other);
      earlier[other] = {other, distance, rule.holds(board, other, distance)};
    }
    progress.advance(board);
    const std::scoped_lock lock(mutex);
    for (const Neighbour& other : earlier) {
      keep_better(kinship.neighbours[board], other);
      keep_better(kinship.neighbours[other.board], {board, other.distance, other.is_duplicate});
      if (other.is_duplicate || surveys[board].digest == surveys[other.board].digest) {
        families.union_set(board, other.board);
      }
    }
  });
  for (std::size_t board = 0; board < boards; ++board) {
    if (families.find_set(board) == board) ++kinship.families;
  }
  return kinship;
}

}  // namespace pufstation::chips
