#include "host/daemon/bitflip_scores.hpp"
#include "host/daemon/operation.hpp"
#include "host/daemon/run_choice.hpp"
#include "sim/study/study.hpp"

namespace pufstation::daemon {
namespace {

bitflip::PairIndex index_run(const OpenRun& opened, Call& call) {
  bitflip::PairIndex index;
  if (opened.run.settings.puf.challenge_bits != 0) {
    const bitflip::ChallengeWords challenges(*opened.fleet_at(opened.delays.front()));
    index = index_pairs(challenges, call.progress);
  }
  if (index.single.sizes().total() == 0) {
    throw BadInput(
        "run '{}' has no flip pairs: no two of its challenges are one bit apart; collect a run "
        "with --challenges flip:1000",
        opened.run.name);
  }
  return index;
}

api::BitflipDelay summary_of(std::uint32_t delay, const api::BitflipScores& scores) {
  api::BitflipDelay summary;
  summary.set_delay(delay);
  if (!scores.has_mean_i2o1()) return summary;
  summary.set_flip_probability(scores.total_influence() / scores.per_position_size());
  summary.set_mean_i2o1(scores.mean_i2o1());
  summary.set_a2o1(scores.a2o1());
  if (scores.has_mean_i2o1_interval()) {
    *summary.mutable_mean_i2o1_interval() = scores.mean_i2o1_interval();
  }
  if (scores.has_corrected()) summary.set_corrected_mean_i2o1(scores.corrected().mean_i2o1());
  if (scores.has_mean_output_bit_i2o1()) {
    summary.set_mean_output_bit_i2o1(scores.mean_output_bit_i2o1());
  }
  return summary;
}

api::AnalyzeBitflipResult handle(const api::AnalyzeBitflipRequest& request, Call& call) {
  const OpenRun opened = open_run(request.run(), call);
  const PufSpec& puf = opened.run.settings.puf;
  const bitflip::PairIndex index = index_run(opened, call);
  std::vector<std::string> serials;
  serials.reserve(opened.boards.size());
  for (const store::RunBoard& board : opened.boards) serials.push_back(board.serial);

  api::AnalyzeBitflipResult result;
  *result.mutable_provenance() = opened.provenance;
  for (const std::uint32_t delay : opened.delays) {
    const bitflip::Analysis analysis =
        analyze(*opened.fleet_at(delay), index, sim::noise_model_of(puf), call.progress);
    api::BitflipScores scores = to_message(analysis, puf, serials, request.options());
    if (opened.delays.size() > 1) *result.add_delays() = summary_of(delay, scores);
    if (result.has_scores() && scores.mean_i2o1() >= result.scores().mean_i2o1()) continue;
    *result.mutable_scores() = std::move(scores);
    if (delay != 0) result.mutable_provenance()->set_delay(delay);
  }
  warn_of_thin_sample(result.scores(), call);
  return result;
}

const Operation kOperation(handle);

}  // namespace
}  // namespace pufstation::daemon
