#include "host/analysis/chips/screening.hpp"

#include <tbb/parallel_for.h>

#include <boost/math/distributions/normal.hpp>
#include <set>

#include "host/analysis/chips/challenge_order.hpp"
#include "host/analysis/chips/robust.hpp"
#include "host/base/error.hpp"

namespace pufstation::chips {
namespace {

constexpr double kTests = 4;
constexpr double kLeastEntropyLoss = 0.1;
constexpr double kPoorEntropy = 0.4;
// A bit that keeps one value nine times in ten is biased, not stuck.
constexpr double kMostSoundBias = 0.9;
constexpr std::size_t kLeastPeers = 5;
constexpr double kExactRepeat = 0.99;
constexpr double kNearRepeat = 0.9;

RobustSpread spread_of(const std::vector<Survey>& surveys, auto value_of) {
  std::vector<double> values(surveys.size());
  std::ranges::transform(surveys, values.begin(), value_of);
  return RobustSpread(values);
}

// The root of the entropy lost is nearly proportional to a chip's bias, and so nearly normal.
void judge_entropy(Screening& screening, double independent_bits, double deviations,
                   bool has_absolute_limit) {
  if (!screening.surveys.front().entropy) return;
  const auto loss_of = [](const Survey& survey) { return std::sqrt(1 - survey.entropy.value()); };
  const RobustSpread fleet = spread_of(screening.surveys, loss_of);
  const double sampling = 1 / std::sqrt(independent_bits);
  const double outlier = fleet.median + deviations * std::max(2 * fleet.deviation, sampling);
  const double poor = std::sqrt(1 - kPoorEntropy) + deviations * sampling;
  for (std::size_t board = 0; board < screening.surveys.size(); ++board) {
    const double loss = loss_of(screening.surveys[board]);
    const bool matters = loss * loss > fleet.median * fleet.median + kLeastEntropyLoss;
    screening.verdicts[board].has_low_entropy =
        (loss > outlier && matters) || (loss > poor && has_absolute_limit);
  }
}

// Close challenges put lines into a sound chip's spectrum too. There a chip must repeat exactly
// where its fleet does not, or stand out from a fleet without lines. One bit may repeat exactly by
// ignoring the few positions that change.
void judge_periods(Screening& screening, double deviations, bool fleet_has_lines,
                   std::size_t response_bits) {
  if (!screening.plan.spectral_threshold) return;
  const RobustSpread fleet = spread_of(
      screening.surveys, [](const Survey& survey) { return std::log1p(survey.spectrum.peak); });
  const double outlier = fleet.median + std::max(std::log(3.0), 2 * deviations * fleet.deviation);
  const bool has_peers = screening.surveys.size() >= kLeastPeers;
  const RobustSpread correlations =
      spread_of(screening.surveys, [](const Survey& survey) { return survey.period.correlation; });
  const bool fleet_repeats = has_peers && correlations.median > kNearRepeat;
  for (std::size_t board = 0; board < screening.surveys.size(); ++board) {
    Survey& survey = screening.surveys[board];
    if (survey.restart && !screening.challenges_are_close) {
      survey.period.challenges = *survey.restart;
      screening.verdicts[board].is_periodic = true;
      continue;
    }
    const bool stands_out = has_peers && std::log1p(survey.spectrum.peak) > outlier;
    const bool repeats = response_bits > 1 && survey.period.correlation >= kExactRepeat;
    const bool is_its_own =
        (repeats && (stands_out || !fleet_repeats)) || (stands_out && !fleet_has_lines);
    screening.verdicts[board].is_periodic =
        survey.spectrum.peak > *screening.plan.spectral_threshold &&
        (!screening.challenges_are_close || is_its_own);
  }
}

// Whether the typical chip answers close challenges as it would random ones.
bool ignores_closeness(const Screening& screening) {
  const auto follows = [&](const Survey& survey) {
    return survey.spectrum.peak > screening.plan.spectral_threshold.value_or(-1) ||
           !survey.constant_positions.empty();
  };
  return 4 * std::ranges::count_if(screening.surveys, follows) <= std::ssize(screening.surveys);
}

}  // namespace

Screening screen_chips(const Fleet& fleet, double false_alarms, Progress& progress) {
  const FleetShape& shape = fleet.shape();
  if (shape.boards > kMostScreenedBoards) {
    throw BadInput("at most {} boards can be compared in pairs; screen the fleet in parts",
                   kMostScreenedBoards);
  }
  const double chance = false_alarms / kTests;
  Screening screening{.plan = SurveyPlan(shape, chance),
                      .surveys = std::vector<Survey>(shape.boards),
                      .verdicts = std::vector<Verdict>(shape.boards)};
  progress.begin("responses surveyed", shape.boards * shape.challenges);
  tbb::parallel_for(std::size_t{0}, shape.boards, [&](std::size_t board) {
    screening.surveys[board] = survey_chip(fleet, board, screening.plan, progress);
  });

  const ChallengeOrder order = examine_challenges(fleet);
  screening.challenges_are_close = order.is_patterned;
  const bool follows_challenges = screening.challenges_are_close && !ignores_closeness(screening);
  const auto unrelated = [&](std::size_t leading) {
    return follows_challenges ? unrelated_challenges(fleet, leading) : static_cast<double>(leading);
  };
  const auto boards = static_cast<double>(shape.boards);
  const auto width = static_cast<double>(shape.response_bits);
  const double challenges = unrelated(shape.challenges);
  const double deviations = -boost::math::quantile(boost::math::normal(), chance / boards / 2);
  const double jumps =
      (follows_challenges ? order.jumps : 1) * static_cast<double>(shape.challenges);
  const double independent_bits = std::max(1.0, std::min(jumps, challenges)) * width;
  // A symbol of one-bit responses spans several challenges, so their pattern lowers its entropy.
  const bool has_absolute_limit = !follows_challenges || shape.response_bits > 1;
  judge_entropy(screening, independent_bits, deviations, has_absolute_limit);
  judge_periods(screening, deviations, follows_challenges, shape.response_bits);

  screening.can_see_stuck_bits = std::pow(kMostSoundBias, challenges - 1) * width * boards < chance;
  std::set<std::size_t> digests;
  for (std::size_t board = 0; board < shape.boards; ++board) {
    const Survey& survey = screening.surveys[board];
    screening.verdicts[board].has_stuck_bits =
        screening.can_see_stuck_bits && !survey.constant_positions.empty();
    digests.insert(survey.digest);
  }
  screening.distinct_chips = screening.unrelated_chips = digests.size();
  if (shape.boards < 2) return screening;

  const std::size_t compared = screening.plan.leading_bits;
  const double independent = unrelated((compared - 1) / shape.response_bits + 1) * width;
  const Kinship kinship = find_duplicates(
      screening.surveys, compared, std::min<double>(independent, compared), chance, progress);
  screening.unrelated_chips = kinship.families;
  for (std::size_t board = 0; board < shape.boards; ++board) {
    screening.verdicts[board].neighbour = kinship.neighbours[board];
  }
  return screening;
}

}  // namespace pufstation::chips
