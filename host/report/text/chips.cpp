#include "proto/chips.pb.h"

#include <algorithm>

#include "host/report/text/phrases.hpp"
#include "host/report/text/table.hpp"
#include "host/report/text/view.hpp"

namespace pufstation::report {
namespace {

constexpr int kBoardsListedInFull = 40;

std::string lines_of(const google::protobuf::RepeatedPtrField<std::string>& cautions) {
  std::string text;
  for (const std::string& caution : cautions) text += caution + "\n";
  return text;
}

std::string render_chips(const api::AnalyzeChipsResult& result) {
  const bool lists_all = result.per_board_size() <= kBoardsListedInFull;
  Table table({"Board", ">Own entropy", ">Spectral peak", ">Nearest chip", "Verdict"});
  for (const api::ChipFindings& chip : result.per_board()) {
    if (!lists_all && !chip.flagged()) continue;
    std::string reasons;
    for (const std::string& reason : chip.reasons())
      reasons += (reasons.empty() ? "" : "; ") + reason;
    table.add({chip.serial(), figure(chip.has_entropy(), chip.entropy()),
               figure(chip.has_spectral_peak(), chip.spectral_peak(), 1),
               figure(chip.has_nearest(), chip.nearest_distance()),
               chip.flagged() ? reasons : "not flagged"});
  }
  return fmt::format(
      "{}\n{} of {} flagged. Distinct chips: {}; counting near-duplicates once, {}.\n"
      "A sound fleet has some chip flagged at most {:g} % of the time.\n{}{}",
      describe(result.provenance()), grouped(result.flagged_boards()),
      counted(result.per_board_size(), "board"), grouped(result.distinct_chips()),
      grouped(result.unrelated_chips()), 100 * result.false_alarms(), lines_of(result.cautions()),
      lists_all || result.flagged_boards() != 0 ? "\n" + table.str() : "");
}

std::string render_predict(const api::AnalyzePredictResult& result) {
  Table table({"Predicted from", ">Error", "95 % interval", ">Boards", ">Trained on", ">Held out"});
  for (const api::Predictor& predictor : result.predictors()) {
    table.add({predictor.description(), figure(true, predictor.error()),
               interval(predictor.error_interval()), grouped(predictor.boards()),
               grouped(predictor.training_challenges()), grouped(predictor.held_out_challenges())});
  }
  std::string text = fmt::format("{}\n{}\nErrors are on held-out challenges; guessing gives 0.5.\n",
                                 describe(result.provenance()), table.str());
  if (result.has_cloning_error()) {
    text += fmt::format(
        "Entropy bound: {:.4f}, from a rate of {:.4f} at order {}. A predictor that errs less uses "
        "what\nthat order cannot see.\n",
        result.cloning_error(), result.entropy_rate(), result.order());
  }
  if (result.has_mean_i2o1()) text += fmt::format("Mean I2O1: {:.5f}\n", result.mean_i2o1());
  return text + lines_of(result.cautions());
}

const TextView kChips(render_chips);
const TextView kPredict(render_predict);

}  // namespace
}  // namespace pufstation::report
