#include "host/analysis/bitflip/scorer.hpp"

#include <algorithm>
#include <cmath>

namespace pufstation::bitflip {
namespace {

// How a distance from 1/2 moves with the probability.
double side_of(double probability) { return probability < 0.5 ? -1 : 1; }

// Over a standard error to each side, since a correction can be vertical at a point.
double slope_of(const std::function<double(double)>& adjust, double share, double trials) {
  const double step = std::sqrt(share * (1 - share) / trials) + 1 / trials;
  const double low = std::max(0.0, share - step);
  const double high = std::min(1.0, share + step);
  return (adjust(high) - adjust(low)) / (high - low);
}

// By how much a correction magnifies the distance from 1/2 that sampling alone gives.
double gain_of(const std::function<double(double)>& adjust, double trials) {
  // The middles of eight equally likely parts of a half-normal distribution.
  constexpr std::array kDeviations = {0.078, 0.237, 0.402, 0.579, 0.776, 1.010, 1.318, 1.863};
  double before = 0;
  double after = 0;
  for (const double deviations : kDeviations) {
    const double distance = std::min(0.5, deviations / 2 / std::sqrt(trials));
    before += distance;
    after += std::abs(adjust(0.5 - distance) - 0.5);
  }
  return after / before;
}

double mean_of(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

}  // namespace

Scorer::Scorer(FlipCounts pairs, std::size_t response_bits)
    : pairs_(std::move(pairs)),
      response_bits_(response_bits),
      position_errors_(pairs_.positions()) {
  for (std::size_t group = 0; group < kGroups; ++group) {
    bool used = false;
    for (std::size_t at = 0; at < pairs_.positions(); ++at) used |= pairs_.groups(at)[group] != 0;
    used_groups_ += used;
  }
}

void Scorer::add(const FlipCounts& flips, const std::function<double(double)>& adjust) {
  const auto positions = static_cast<double>(pairs_.positions());
  BoardScore board;
  Errors errors{.boards = {0}};
  for (std::size_t position = 0; position < pairs_.positions(); ++position) {
    const auto trials = static_cast<double>(pairs_.total(position) * response_bits_);
    const double share = trials == 0 ? NAN : static_cast<double>(flips.total(position)) / trials;
    const double probability = adjust ? adjust(share) : share;
    const double scale = (adjust ? slope_of(adjust, share, trials) : 1) / trials;
    const double weight = side_of(probability) / positions;
    for (std::size_t group = 0; group < kGroups; ++group) {
      const double expected = share * double(pairs_.groups(position)[group] * response_bits_);
      const double error = scale * (double(flips.groups(position)[group]) - expected);
      position_errors_[position][group] += error;
      errors.groups[group] += weight * error;
    }
    board.flip_probability.push_back(probability);
    board.total_influence += probability;
    board.i2o1 += std::abs(probability - 0.5);
  }
  board.i2o1 /= positions;
  const auto pairs = static_cast<double>(std::reduce(pairs_.cells.begin(), pairs_.cells.end()));
  gains_ += adjust ? gain_of(adjust, pairs * double(response_bits_) / positions) : 1;
  board.i2o1_interval = interval(board.i2o1, errors, 0.5);
  for (std::size_t group = 0; group < kGroups; ++group) i2o1_errors_[group] += errors.groups[group];
  boards_.push_back(std::move(board));
}

std::optional<Range> Scorer::interval(double value, const Errors& errors, double most) const {
  if (used_groups_ < 2 || std::isnan(value)) return std::nullopt;
  double of_groups = 0;
  for (const double error : errors.groups) of_groups += error * error;
  const double mean = mean_of(errors.boards);
  double of_boards = 0;
  for (const double error : errors.boards) of_boards += (error - mean) * (error - mean);
  const double half = std::sqrt(squared_half_width(of_groups, used_groups_) +
                                squared_half_width(of_boards, errors.boards.size())) /
                      static_cast<double>(errors.boards.size());
  return Range{std::max(0.0, value - half), std::min(most, value + half)};
}

Scorer::Errors Scorer::errors_of_sum(const std::vector<double>& weights) const {
  Errors errors;
  for (std::size_t position = 0; position < weights.size(); ++position) {
    for (std::size_t group = 0; group < kGroups; ++group) {
      errors.groups[group] += weights[position] * position_errors_[position][group];
    }
  }
  for (const BoardScore& board : boards_) {
    errors.boards.push_back(
        std::inner_product(weights.begin(), weights.end(), board.flip_probability.begin(), 0.0));
  }
  return errors;
}

PositionScore Scorer::position_score(std::size_t position) const {
  PositionScore score{.pairs = pairs_.total(position), .mean = {NAN, std::nullopt, 0.5}};
  if (score.pairs == 0) {
    score.percentiles.fill(score.affine_share = NAN);
    return score;
  }
  Errors errors{position_errors_[position]};
  std::vector<double>& values = errors.boards;
  for (const BoardScore& board : boards_) {
    values.push_back(board.flip_probability[position]);
    score.affine_share += std::max(values.back(), 1 - values.back()) / double(boards_.size());
  }
  const std::uint64_t trials = score.pairs * response_bits_;
  score.ideal_range = fair_range(trials);
  score.mean.value = mean_of(values);
  score.mean.interval = interval(score.mean.value, errors, 1);
  if (auto& range = score.mean.interval) {
    // Groups that all saw no flip have no spread, but prove no certainty.
    const Range least = wilson_interval(score.mean.value, double(trials * boards_.size()));
    range = Range{std::min(range->low, least.low), std::max(range->high, least.high)};
  }
  std::ranges::sort(values);
  for (std::size_t at = 0; at < kPercentiles.size(); ++at) {
    score.percentiles[at] = quantile(values, kPercentiles[at] / 100.0);
    if (kPercentiles[at] % 100 == 0) continue;
    score.inner_percentiles.push_back(percentile_of(values, kPercentiles[at], trials));
  }
  return score;
}

Scores Scorer::scores() const {
  const auto positions = static_cast<double>(pairs_.positions());
  Scores scores{.flip_probability = {.ideal = 0.5}, .boards = boards_};
  std::vector<double> sides;
  for (std::size_t at = 0; at < pairs_.positions(); ++at) {
    const PositionScore& position = scores.positions.emplace_back(position_score(at));
    const std::uint64_t trials = position.pairs * response_bits_;
    sides.push_back(side_of(position.mean.value) / positions);
    scores.flip_probability.value += position.mean.value / positions;
    scores.a2o1.value += std::abs(position.mean.value - 0.5) / positions;
    scores.a2o1.ideal += trials == 0 ? NAN : fair_deviation(trials * boards_.size()) / positions;
    scores.mean_i2o1.ideal += trials == 0 ? NAN : fair_deviation(trials) / positions;
  }
  scores.mean_i2o1.ideal *= gains_ / static_cast<double>(boards_.size());
  const auto bound = [&](Figure& figure, const Errors& errors, double most) {
    figure.interval = interval(figure.value, errors, most);
  };
  bound(scores.flip_probability, errors_of_sum(std::vector(sides.size(), 1 / positions)), 1);
  const Errors of_a2o1 = errors_of_sum(sides);
  bound(scores.a2o1, of_a2o1, 0.5);

  Errors errors{i2o1_errors_};
  for (const BoardScore& board : boards_) errors.boards.push_back(board.i2o1);
  scores.mean_i2o1.value = mean_of(errors.boards);
  bound(scores.mean_i2o1, errors, 0.5);

  // Theorem 1 rules out a negative gap; rounding does not.
  scores.gap = {std::fdim(scores.mean_i2o1.value, scores.a2o1.value), std::nullopt,
                scores.mean_i2o1.ideal - scores.a2o1.ideal};
  std::ranges::transform(errors.groups, of_a2o1.groups, errors.groups.begin(), std::minus());
  std::ranges::transform(errors.boards, of_a2o1.boards, errors.boards.begin(), std::minus());
  bound(scores.gap, errors, 0.5);

  scores.affine_share = rescaled(scores.mean_i2o1, 0.5, 1);
  scores.non_affine_share = rescaled(scores.mean_i2o1, 0.5, -1);
  scores.total_influence = rescaled(scores.flip_probability, 0, positions);
  return scores;
}

}  // namespace pufstation::bitflip
