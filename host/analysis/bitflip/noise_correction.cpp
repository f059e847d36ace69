#include "host/analysis/bitflip/noise_correction.hpp"

#include <cmath>
#include <numbers>

#include "host/analysis/bitflip/sampling.hpp"

namespace pufstation::bitflip {
namespace {

using std::numbers::pi;
using Kind = NoiseModel::Kind;

// The chance that one chain changes, from that of the XOR of `chains`; and back with 1 / chains.
double per_chain(double chance, double chains) {
  return (1 - std::copysign(std::pow(std::abs(1 - 2 * chance), 1 / chains), 0.5 - chance)) / 2;
}

double independent_floor(double round_distance, std::size_t voters) {
  const double error = per_chain(round_distance, 2);
  double outvoted = 0;
  for (std::size_t wrong = voters / 2 + 1; wrong <= voters; ++wrong) {
    outvoted += binomial_chance(wrong, voters, error);
  }
  return 2 * outvoted * (1 - outvoted);
}

// Two normal sums of correlation r differ in sign with chance arccos(r) / pi, and a majority of
// signs is the sign of a median.
double threshold_floor(double round_distance, std::size_t voters) {
  const double noise_to_signal = 1 / std::cos(pi * round_distance) - 1;
  const double variance_of_median = pi / (2 * static_cast<double>(voters) + pi - 2);
  return std::acos(1 / (1 + noise_to_signal * variance_of_median)) / pi;
}

// The shift x for which |x + normal noise| has the mean `measured`; noise alone has mean `floor`.
double unfold(double measured, double floor) {
  if (measured <= floor) return 0;
  const double width = floor * std::sqrt(pi);
  double shift = measured;
  for (double step = 1; step > 1e-9; shift -= step) {
    const double slope = std::erf(shift / width);
    step = (shift * slope + floor * std::exp(-std::pow(shift / width, 2)) - measured) / slope;
  }
  return shift;
}

// How many bits are set in both responses.
std::size_t overlap(const Responses& responses, std::size_t one, std::size_t other) {
  if (responses.width() == 1) return responses.bit(one, 0) && responses.bit(other, 0);
  const std::size_t stride = bytes_for(responses.width());
  std::size_t both = 0;
  for (std::size_t at = 0; at < stride; ++at) {
    both += std::popcount<std::uint8_t>(responses.bytes()[one * stride + at] &
                                        responses.bytes()[other * stride + at]);
  }
  return both;
}

Responses unstable_bits(const Fleet& fleet, std::size_t board, std::size_t challenges) {
  Readouts readouts;
  fleet.read(board, 0, challenges, Counts::kSkip, readouts);
  Responses unstable = std::move(readouts.rounds[0]);
  std::ranges::transform(unstable.bytes(), readouts.rounds[1].bytes(), unstable.bytes().begin(),
                         std::bit_xor());
  return unstable;
}

}  // namespace

NoiseModel infer_noise_model(const Fleet& fleet, const PairTable& pairs) {
  constexpr std::size_t kEnoughBits = 4'000'000;
  constexpr std::size_t kStrangers = 3;
  constexpr double kSignificantDeviations = 2.5;
  // The correction depends little on the XOR width, and least of all around this one.
  constexpr std::size_t kAssumedChains = 2;

  const FleetShape& shape = fleet.shape();
  const std::size_t challenges = std::min(shape.challenges, kEnoughBits / shape.response_bits);
  std::vector<Pair> sample;
  for (const std::vector<Pair>& cell : pairs.cells) {
    std::ranges::copy_if(cell, std::back_inserter(sample),
                         [&](Pair pair) { return pair.second < challenges; });
  }
  std::ranges::sort(sample, {}, [](Pair pair) { return std::pair(pair.first, pair.second); });

  double neighbours = 0;
  double strangers = 0;
  for (std::size_t board = 0;
       board < shape.boards && board * challenges * shape.response_bits < kEnoughBits; ++board) {
    const Responses unstable = unstable_bits(fleet, board, challenges);
    for (std::size_t at = 0; at < sample.size(); ++at) {
      neighbours += overlap(unstable, sample[at].first, sample[at].second);
      for (std::size_t turn = 1; turn <= kStrangers; ++turn) {
        const Pair far = sample[(at + turn * sample.size() / (kStrangers + 1)) % sample.size()];
        strangers += overlap(unstable, sample[at].first, far.second) / double{kStrangers};
      }
    }
  }
  const double deviation = std::sqrt(neighbours + strangers / kStrangers);
  if (neighbours - strangers <= kSignificantDeviations * deviation) return {Kind::kIndependent};
  return {Kind::kThreshold, kAssumedChains};
}

NoiseCorrection::NoiseCorrection(NoiseModel model, const Tally& board, std::size_t rounds)
    : model_(model),
      in_play_(model.kind == Kind::kIndependent ? 1 : std::min(1.0, 2 * board.unrelated_distance)) {
  // At 1/2 the rounds are unrelated and nothing can be recovered.
  constexpr double kWorstDistance = 0.49;
  const double distance =
      per_chain(std::fmin(board.round_distance / in_play_, kWorstDistance), model.chains);
  // With ties going to the first round, an even number decides no better than one fewer.
  const std::size_t voters = rounds - 1 + rounds % 2;
  floor_ = model.kind == Kind::kIndependent ? independent_floor(distance, voters)
                                            : threshold_floor(distance, voters);
}

double NoiseCorrection::operator()(double flip_probability) const {
  const double in_play = flip_probability / in_play_;
  const bool is_beyond_model = in_play_ < 1 ? !(in_play < 0.5) : std::isnan(in_play);
  if (floor_ == 0 || is_beyond_model) return flip_probability;
  const auto chains = static_cast<double>(model_.chains);
  const double measured = per_chain(std::min(in_play, 1 - in_play), chains);
  const double corrected = per_chain(chain_flip_probability(measured), 1 / chains);
  return in_play_ * (in_play <= 0.5 ? corrected : 1 - corrected);
}

double NoiseCorrection::chain_flip_probability(double measured) const {
  switch (model_.kind) {
    case Kind::kIndependent:
      return std::max(0.0, (measured - floor_) / (1 - 2 * floor_));
    case Kind::kThreshold:
      return std::acos(std::min(1.0, std::cos(pi * measured) / std::cos(pi * floor_))) / pi;
    case Kind::kOneTermThreshold:
      return unfold(measured, floor_);
  }
  return measured;
}

}  // namespace pufstation::bitflip
