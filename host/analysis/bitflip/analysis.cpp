#include "host/analysis/bitflip/analysis.hpp"

#include <cmath>

namespace pufstation::bitflip {
namespace {

void score_output_bits(const std::vector<OutputBitSums>& sums, Analysis& analysis) {
  const Scores& scores = analysis.scores;
  const auto boards = static_cast<double>(scores.boards.size());
  const auto positions = static_cast<double>(scores.positions.size());
  double measured = 0;
  for (const PositionScore& position : scores.positions) {
    measured += position.pairs != 0;
    analysis.output_bit_i2o1.ideal +=
        position.pairs == 0 ? NAN : fair_deviation(position.pairs) / positions;
  }
  for (const OutputBitSums& bit : sums) {
    const double i2o1 = measured == positions ? bit.deviation / (boards * positions) : NAN;
    analysis.output_bits.push_back({bit.probability / (boards * measured), i2o1});
    analysis.output_bit_i2o1.value += i2o1 / static_cast<double>(sums.size());
  }
}

// From the flip probabilities for one flipped bit and for the `most` that were measured.
double estimated_effect(std::size_t flipped, double of_one, std::size_t most, double of_most) {
  if (flipped < most) return std::lerp(of_one, of_most, double(flipped - 1) / double(most - 1));
  // Beyond, as if further flips acted independently.
  return (1 - std::pow(std::max(0.0, 1 - 2 * of_most), double(flipped) / double(most))) / 2;
}

}  // namespace

Analysis analyze(const Fleet& fleet, const PairIndex& index, std::optional<NoiseModel> noise,
                 Progress& progress) {
  const FleetShape& shape = fleet.shape();
  progress.begin("counting flips", shape.boards * shape.challenges);
  Analysis analysis{.repeated_challenges = index.repeated_challenges};
  if (shape.rounds > 1) {
    analysis.corrected = Corrected{noise ? *noise : infer_noise_model(fleet, index.single)};
  }
  Scorer single(index.single.sizes(), shape.response_bits);
  Scorer corrected = single;
  Scorer multiple(index.multiple.sizes(), shape.response_bits);
  std::vector<OutputBitSums> output_bits(shape.response_bits);

  for (std::size_t first = 0; first < shape.boards; first += kBoardsAtOnce) {
    const std::size_t boards = std::min(kBoardsAtOnce, shape.boards - first);
    for (const Tally& tally : tally_boards(fleet, index, first, boards, progress)) {
      single.add(tally.single);
      if (index.flipped_bits != 0) multiple.add(tally.multiple);
      if (analysis.corrected) {
        corrected.add(tally.single,
                      NoiseCorrection(analysis.corrected->model, tally, shape.rounds));
        analysis.corrected->round_distance += tally.round_distance / double(shape.boards);
      }
      for (std::size_t bit = 0; bit < tally.output_bits.size(); ++bit) {
        output_bits[bit].probability += tally.output_bits[bit].probability;
        output_bits[bit].deviation += tally.output_bits[bit].deviation;
      }
    }
  }

  analysis.scores = single.scores();
  if (analysis.corrected) analysis.corrected->scores = corrected.scores();
  if (index.flipped_bits != 0) analysis.multiple = {index.flipped_bits, multiple.scores()};
  if (shape.response_bits > 1) score_output_bits(output_bits, analysis);
  return analysis;
}

NoiseSensitivity noise_sensitivity(const Analysis& analysis, double epsilon) {
  const std::size_t bits = analysis.scores.positions.size();
  const Figure& of_one = analysis.scores.flip_probability;
  const Figure& of_most = analysis.multiple ? analysis.multiple->scores.flip_probability : of_one;
  const std::size_t most = analysis.multiple ? analysis.multiple->flipped_bits : 1;
  if (std::isnan(of_one.value)) return {{NAN, std::nullopt, NAN}, NAN};

  NoiseSensitivity result;
  Range range;
  for (std::size_t flipped = 1; flipped <= bits; ++flipped) {
    const double chance = binomial_chance(flipped, bits, epsilon);
    const bool is_measured = flipped == 1 || flipped == most;
    const Figure effect = !is_measured
                              ? Figure{estimated_effect(flipped, of_one.value, most, of_most.value)}
                          : flipped == 1 ? of_one
                                         : of_most;
    result.figure.value += chance * effect.value;
    result.figure.ideal += chance / 2;
    result.unmeasured += is_measured ? 0 : chance;
    range.low += chance * effect.interval.value_or(Range{0, 1}).low;
    range.high += chance * effect.interval.value_or(Range{0, 1}).high;
  }
  result.figure.interval = range;
  return result;
}

}  // namespace pufstation::bitflip
