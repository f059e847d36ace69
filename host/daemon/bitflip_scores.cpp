#include "host/daemon/bitflip_scores.hpp"

#include <cmath>

#include "proto/wire.hpp"
#include "sim/physics/delay/loops.hpp"

namespace pufstation::daemon {
namespace {

using google::protobuf::Message;

// An undefined figure stays unset.
void set_if_defined(Message& message, const std::string& name, double value) {
  if (std::isnan(value)) return;
  message.GetReflection()->SetDouble(&message, message.GetDescriptor()->FindFieldByName(name),
                                     value);
}

// Sets the fields NAME, NAME_interval and NAME_ideal, those that the message has.
void set_figure(Message& message, const std::string& name, const bitflip::Figure& figure) {
  const google::protobuf::Descriptor& fields = *message.GetDescriptor();
  set_if_defined(message, name, figure.value);
  if (fields.FindFieldByName(name + "_ideal") != nullptr) {
    set_if_defined(message, name + "_ideal", figure.ideal);
  }
  if (const auto* field = fields.FindFieldByName(name + "_interval"); field && figure.interval) {
    message.GetReflection()
        ->MutableMessage(&message, field)
        ->CopyFrom(to_message(*figure.interval));
  }
}

template <class Result>
void set_mean_flip_probability(Result& result, const bitflip::Scores& scores) {
  for (const bitflip::PositionScore& position : scores.positions) {
    result.add_mean_flip_probability(position.mean.value);
  }
}

void add_positions(const bitflip::Scores& scores, api::BitflipScores& result) {
  const std::array<std::string, bitflip::kPercentiles.size()> percentiles = {
      "minimum", "p10", "p25", "median", "p75", "p90", "maximum"};
  for (const bitflip::PositionScore& score : scores.positions) {
    api::BitflipPosition& position = *result.add_per_position();
    position.set_position(result.per_position_size());
    position.set_pairs(score.pairs);
    if (score.mean.interval) *position.mutable_mean_interval() = to_message(*score.mean.interval);
    if (score.ideal_range) *position.mutable_ideal_range() = to_message(*score.ideal_range);
    for (std::size_t at = 0; at < percentiles.size(); ++at) {
      set_if_defined(position, percentiles[at], score.percentiles[at]);
    }
    for (const bitflip::Figure& figure : score.inner_percentiles) {
      api::BitflipPercentile& percentile = *position.add_percentiles();
      percentile.set_percent(bitflip::kPercentiles.at(position.percentiles_size()));
      *percentile.mutable_interval() = to_message(figure.interval.value());
      percentile.set_ideal(figure.ideal);
    }
    set_if_defined(position, "affine_share", score.affine_share);
    result.set_pairs(result.pairs() + score.pairs);
  }
}

void add_boards(const bitflip::Analysis& analysis, const std::vector<std::string>& serials,
                api::BitflipScores& result) {
  for (std::size_t at = 0; at < serials.size(); ++at) {
    const bitflip::BoardScore& score = analysis.scores.boards[at];
    api::BitflipBoard& board = *result.add_per_board();
    board.set_serial(serials[at]);
    set_figure(board, "i2o1", {score.i2o1, score.i2o1_interval});
    board.mutable_flip_probability()->Add(score.flip_probability.begin(),
                                          score.flip_probability.end());
    set_if_defined(board, "total_influence", score.total_influence);
    if (analysis.corrected) {
      set_if_defined(board, "corrected_i2o1", analysis.corrected->scores.boards[at].i2o1);
    }
  }
}

api::BitflipCorrection correction_of(const bitflip::Corrected& corrected) {
  api::BitflipCorrection result;
  const bool is_independent = corrected.model.kind == bitflip::NoiseModel::Kind::kIndependent;
  result.set_noise_model(is_independent ? "independent" : "threshold");
  result.set_round_distance(corrected.round_distance);
  set_figure(result, "mean_i2o1", corrected.scores.mean_i2o1);
  result.set_a2o1(corrected.scores.a2o1.value);
  set_mean_flip_probability(result, corrected.scores);
  return result;
}

api::BitflipMultiple multiple_flips_of(const bitflip::MultipleFlips& multiple) {
  api::BitflipMultiple result;
  result.set_flipped_bits(multiple.flipped_bits);
  result.set_sets(multiple.scores.positions.front().pairs);
  set_figure(result, "flip_probability", multiple.scores.flip_probability);
  set_figure(result, "mean_i2o", multiple.scores.mean_i2o1);
  result.set_a2o(multiple.scores.a2o1.value);
  set_mean_flip_probability(result, multiple.scores);
  return result;
}

void add_output_bits(const bitflip::Analysis& analysis, api::BitflipScores& result) {
  set_figure(result, "mean_output_bit_i2o1", analysis.output_bit_i2o1);
  for (const bitflip::OutputBitScore& score : analysis.output_bits) {
    api::BitflipOutputBit& bit = *result.add_per_output_bit();
    bit.set_bit(result.per_output_bit_size());
    set_if_defined(bit, "mean_i2o1", score.mean_i2o1);
    bit.set_flip_probability(score.flip_probability);
  }
}

void add_loops(const PufSpec& puf, api::BitflipScores& result) {
  for (const sim::Loops& loops : sim::parse_loops(puf.shape, puf.challenge_bits)) {
    for (const sim::Loop& loop : loops) {
      result.add_loop_starts(sim::position_at_stage(loops, loop.tap));
      result.add_loop_ends(sim::position_at_stage(loops, loop.feed));
    }
  }
}

}  // namespace

api::Interval to_message(const bitflip::Range& range) {
  api::Interval interval;
  interval.set_low(range.low);
  interval.set_high(range.high);
  return interval;
}

api::BitflipScores to_message(const bitflip::Analysis& analysis, const PufSpec& puf,
                              const std::vector<std::string>& serials,
                              const api::BitflipOptions& options) {
  const bitflip::Scores& scores = analysis.scores;
  api::BitflipScores result;
  result.set_repeated_challenges(analysis.repeated_challenges);
  set_figure(result, "mean_i2o1", scores.mean_i2o1);
  set_figure(result, "a2o1", scores.a2o1);
  set_figure(result, "gap", scores.gap);
  set_figure(result, "affine_share", scores.affine_share);
  set_figure(result, "non_affine_share", scores.non_affine_share);
  set_figure(result, "total_influence", scores.total_influence);
  const bitflip::NoiseSensitivity sensitivity = noise_sensitivity(analysis, options.epsilon());
  result.set_epsilon(options.epsilon());
  set_figure(result, "noise_sensitivity", sensitivity.figure);
  set_if_defined(result, "noise_sensitivity_unmeasured", sensitivity.unmeasured);
  set_mean_flip_probability(result, scores);
  add_positions(scores, result);
  add_boards(analysis, serials, result);
  if (analysis.corrected && result.has_mean_i2o1()) {
    *result.mutable_corrected() = correction_of(*analysis.corrected);
  }
  if (analysis.multiple) *result.mutable_multiple_flips() = multiple_flips_of(*analysis.multiple);
  if (!analysis.output_bits.empty()) add_output_bits(analysis, result);
  if (puf.fabric == wire::kFabricFeedForward) add_loops(puf, result);
  return result;
}

void warn_of_thin_sample(const api::BitflipScores& scores, Call& call) {
  // The floor at 100 base challenges, which the paper allows for a first look only.
  constexpr double kHighFloor = 0.04;
  std::vector<std::uint32_t> unpaired;
  for (const api::BitflipPosition& position : scores.per_position()) {
    if (position.pairs() == 0) unpaired.push_back(position.position());
  }
  if (!unpaired.empty()) {
    call.warn(fmt::format(
        "I2O1 is undefined: {} of {} positions have no pair of challenges (the first is {}); "
        "--challenges flip:1000 covers all",
        unpaired.size(), scores.per_position_size(), unpaired.front()));
  } else if (scores.mean_i2o1_ideal() > kHighFloor) {
    call.warn(
        fmt::format("with so few pairs even an ideal PUF scores {:.3f}; the paper advises "
                    "--challenges flip:1000 or more",
                    scores.mean_i2o1_ideal()));
  }
  const api::BitflipCorrection& corrected = scores.corrected();
  if (corrected.mean_i2o1_ideal() >
      std::max(2 * scores.mean_i2o1_ideal(), corrected.mean_i2o1() / 2)) {
    call.warn(fmt::format(
        "at this noise an ideal PUF would score {:.3f} once corrected, so the corrected score "
        "says little; take more --votes or challenges",
        corrected.mean_i2o1_ideal()));
  }
}

}  // namespace pufstation::daemon
