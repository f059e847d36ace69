#include "host/analysis/entropy/binary.hpp"
#include "host/analysis/entropy/cautions.hpp"
#include "host/analysis/predict/fleet_attack.hpp"
#include "host/analysis/predict/model_attack.hpp"
#include "host/daemon/operation.hpp"
#include "host/daemon/run_choice.hpp"
#include "proto/bitflip.pb.h"
#include "proto/chips.pb.h"

namespace pufstation::daemon {
namespace {

void add_predictor(const char* name, const std::string& description,
                   const predict::HeldOutError& error, api::AnalyzePredictResult& result) {
  api::Predictor& predictor = *result.add_predictors();
  predictor.set_name(name);
  predictor.set_description(description);
  predictor.set_error(error.error);
  predictor.mutable_error_interval()->set_low(error.low);
  predictor.mutable_error_interval()->set_high(error.high);
  predictor.set_boards(error.boards);
  predictor.set_training_challenges(error.training_challenges);
  predictor.set_held_out_challenges(error.held_out_challenges);
}

// Empty if logistic regression does not apply.
std::vector<predict::Design> designs_to_try(const api::AnalyzePredictRequest& request,
                                            const PufSpec& puf) {
  constexpr std::size_t kMostGuessedChains = 4;
  const std::string& model = request.has_model() ? request.model() : puf.name;
  const bool is_wanted = model.empty() || model == "arbiter" || model == "br";
  if (is_wanted && (puf.response_bits != 1 || puf.challenge_bits == 0)) {
    if (!request.has_model()) return {};
    throw BadInput("--model needs challenges and one-bit responses; leave it out");
  }
  if (!is_wanted) return {};
  const bool is_width_known = request.has_xor_() || !puf.name.empty();
  const std::size_t least = request.has_xor_() ? request.xor_() : puf.chains;
  std::vector<predict::Design> designs;
  for (std::size_t chains = least; chains <= (is_width_known ? least : kMostGuessedChains);
       ++chains) {
    if (model != "br") designs.push_back({false, chains});
    if (model != "arbiter") designs.push_back({true, chains});
  }
  return designs;
}

void add_entropy_bound(const Fleet& fleet, api::AnalyzePredictResult& result, Progress& progress) {
  const entropy::Choice usual;
  entropy::RateMeter meter(fleet.shape(), usual, progress);
  const MemoryFleet sample = meter.sample_of(fleet);
  const entropy::Rates rates = meter.measure(fleet, sample, "Estimating entropy", progress);
  if (!rates.chosen.is_sound()) {
    result.add_cautions(fmt::format("No entropy bound is given: {}.", rates.chosen.verdict.reason));
    return;
  }
  result.set_cloning_error(entropy::cloning_error(rates.chosen.per_bit->value));
  result.set_entropy_rate(rates.chosen.per_bit->value);
  result.set_order(rates.chosen.symbols.order);
  const entropy::Curves curves = entropy::measure_curves(sample, meter, usual, progress);
  if (const auto caution = entropy::dependence_caution(rates, curves))
    result.add_cautions(*caution);
}

void add_i2o1(const api::AnalyzePredictRequest& request, api::AnalyzePredictResult& result,
              Call& call) {
  api::AnalyzeBitflipRequest flips;
  *flips.mutable_run() = request.run();
  if (request.has_flips()) {
    flips.mutable_run()->set_run(request.flips());
    flips.mutable_run()->clear_without();
  }
  try {
    const api::BitflipScores scores = invoke<api::AnalyzeBitflipResult>(flips, call).scores();
    if (scores.has_mean_i2o1()) result.set_mean_i2o1(scores.mean_i2o1());
  } catch (const BadInput&) {
    if (request.has_flips()) throw;
    result.add_cautions("For I2O1 beside these, name a run of flip sets with --flips.");
  }
}

api::AnalyzePredictResult analyze_predict(const api::AnalyzePredictRequest& request, Call& call) {
  const OpenFleet opened = open_fleet(request.run(), call);
  const std::vector<predict::Design> designs = designs_to_try(request, opened.run.settings.puf);
  api::AnalyzePredictResult result;
  *result.mutable_provenance() = opened.provenance;
  if (!designs.empty() || request.has_flips()) add_i2o1(request, result, call);

  const predict::FleetAttack attack = predict::attack_fleet(*opened.fleet, call.progress);
  add_predictor("own_history", "the chip's earlier responses", attack.own_history, result);
  const FleetShape& shape = opened.fleet->shape();
  if (attack.own_history.boards < shape.boards || attack.positions < shape.response_bits) {
    result.add_cautions(fmt::format(
        "The errors and intervals are those of a sample: {} of {} boards and {} of {} positions.",
        attack.own_history.boards, shape.boards, attack.positions, shape.response_bits));
  }
  if (attack.other_chips && attack.both) {
    add_predictor("other_chips", "the other chips' responses", *attack.other_chips, result);
    add_predictor("both", "both together", *attack.both, result);
    add_entropy_bound(*opened.fleet, result, call.progress);
  } else {
    result.add_cautions("One board has no other chips to be predicted from, and no entropy bound.");
  }
  if (!designs.empty()) {
    const predict::ModelAttack learned = predict::attack_with_model(
        *opened.fleet, designs, request.learned_boards(), request.effort(), call.progress);
    add_predictor("logistic_regression",
                  fmt::format("a fitted {}-XOR {} model", learned.design.chains,
                              learned.design.is_ring ? "Bistable Ring" : "Arbiter"),
                  learned.error, result);
  }
  return result;
}

const Operation kOperation(analyze_predict);

}  // namespace
}  // namespace pufstation::daemon
