#include "host/enroll/evidence.hpp"

#include <algorithm>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/normal.hpp>
#include <cmath>

#include "host/base/error.hpp"
#include "host/enroll/survey.hpp"
#include "proto/wire.hpp"

namespace pufstation::enroll {
namespace {

constexpr std::size_t kMostChips = 256;
constexpr std::size_t kMostSurveyedBits = std::size_t{1} << 23;
constexpr std::size_t kMostPartners = 24;  // of one chip: more pairs tell little more
constexpr double kOneSided95 = 1.645;

// A variance estimated with `freedom` degrees of freedom, moved `deviations` standard errors up.
double variance_bound(double variance, double freedom, double deviations) {
  const double tail = cdf(boost::math::normal(), -deviations);
  return variance * freedom / quantile(boost::math::chi_squared(freedom), tail);
}

// Splits the variance of distances into a part between comparisons and a part between challenges.
class Comparisons {
 public:
  void add(const Responses& one, const Responses& other) {
    challenges_ = static_cast<double>(one.count());
    width_ = static_cast<double>(one.width());
    const DistanceMoments moments = distance_moments(one, other);
    count_ += 1;
    sum_ += moments.mean;
    sum_of_squares_ += moments.mean * moments.mean;
    within_ += moments.variance;
  }

  // A positive number of `deviations` errs in the impostor's favour.
  Spread spread(std::size_t chips, double deviations) const {
    const double mean = sum_ / count_;
    if (mean == 0 || mean == 1) return {.mean = mean};
    const double coin = mean * (1 - mean);
    const double within = within_ / count_;
    const double total = count_ > 1 ? (sum_of_squares_ - sum_ * mean) / (count_ - 1) : 0;
    const double between =
        std::max(variance_bound(total, chips - 1, deviations) - coin / (width_ * challenges_), 0.0);
    const double error_of_mean = std::sqrt(between / chips + within / challenges_);
    const double clustering = variance_bound(within, challenges_ - 1, deviations) * width_ / coin;
    return {.mean = std::clamp(mean - std::max(deviations, 0.0) * error_of_mean, 0.0, 0.5),
            .clustering = std::clamp(clustering, 1.0, width_),
            .correlation = std::min(between / coin, 1.0)};
  }

 private:
  double challenges_ = 0;
  double width_ = 0;
  double count_ = 0;
  double sum_ = 0;
  double sum_of_squares_ = 0;
  double within_ = 0;
};

Comparisons compare_chips(std::span<const Responses> surveys) {
  Comparisons comparisons;
  for (std::size_t later = 1; later < surveys.size(); ++later) {
    for (const Responses& earlier : surveys.first(later).last(std::min(later, kMostPartners))) {
      comparisons.add(earlier, surveys[later]);
    }
  }
  return comparisons;
}

// Each half of the fleet is guessed from the other, so that no chip helps to guess itself.
Comparisons compare_with_guesses(std::span<const Responses> surveys) {
  const std::size_t half = surveys.size() / 2;
  Comparisons comparisons;
  Responses guess;
  for (const auto& [known, guessed] : {std::pair{surveys.first(half), surveys.subspan(half)},
                                       {surveys.subspan(half), surveys.first(half)}}) {
    majority(known, guess);
    for (const Responses& chip : guessed) comparisons.add(guess, chip);
  }
  return comparisons;
}

// How many independent random quantities decide a chip's responses.
double sources_of_mismatch(const PufSpec& puf) {
  if (puf.fabric == wire::kFabricRingOscillator) return std::exp2(puf.challenge_bits / 2);
  constexpr double kPerHbnNode = 4;  // three links and the gate
  return puf.challenge_bits * (puf.fabric == wire::kFabricHbn ? kPerHbnNode : 1);
}

// Worse than the simulated designs at their usual settings. Two random linear threshold functions
// of n weights have a correlation of 0.41 / n.
Spread assumed_spread(const PufSpec& puf) {
  return {.mean = puf.response_bits == 1 ? 0.4 : 0.3,
          .clustering = std::min(4.0, static_cast<double>(puf.response_bits)),
          .correlation = 0.5 / sources_of_mismatch(puf)};
}

Spread worse_of(const Spread& one, const Spread& other) {
  return {std::min(one.mean, other.mean), std::max(one.clustering, other.clustering),
          std::max(one.correlation, other.correlation)};
}

}  // namespace

Evidence weigh_evidence(const Settings& settings, std::span<const Responses> surveys) {
  Spread assumed = assumed_spread(settings.puf);
  if (surveys.size() < 2) {
    // Early in an HBN's run all chips still answer alike, and one chip cannot show how early.
    if (settings.delays.front() < settings.puf.default_delay) assumed.mean = 0;
    return {surveys.size(), assumed, assumed};
  }
  Evidence evidence{.chips = surveys.size()};
  const auto judge = [&](const Comparisons& comparisons) {
    if (evidence.is_measured()) return comparisons.spread(surveys.size(), kOneSided95);
    // A handful of chips overrules the assumed variances only with what chance cannot explain.
    return worse_of(assumed, comparisons.spread(surveys.size(), -2 * kOneSided95));
  };
  evidence.other_chip = judge(compare_chips(surveys));
  evidence.fleet_guess = judge(compare_with_guesses(surveys));
  return evidence;
}

Evidence load_evidence(store::Database& database, const store::Scheme& scheme) {
  const PufSpec& puf = scheme.settings.puf;
  const std::size_t challenges = survey_length(puf);
  const std::size_t most = std::clamp(kMostSurveyedBits / (challenges * puf.response_bits),
                                      kChipsForMeasuredFigures, kMostChips);
  std::vector<Responses> surveys;
  for (const Bytes& packed : store::sample_surveys(database, scheme, most)) {
    Responses& survey = surveys.emplace_back(challenges, puf.response_bits);
    if (packed.size() != survey.bytes().size()) {
      throw Failure("a stored survey is damaged; restore the database from a backup");
    }
    copy_bytes(packed, survey.bytes());
  }
  return weigh_evidence(scheme.settings, surveys);
}

}  // namespace pufstation::enroll
