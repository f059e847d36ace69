#include "host/analysis/entropy/delay.hpp"
#include "host/base/text.hpp"
#include "host/daemon/board_choice.hpp"
#include "host/daemon/operation.hpp"
#include "host/daemon/puf_choice.hpp"
#include "host/daemon/sweeps.hpp"
#include "host/store/calibrations.hpp"

namespace pufstation::daemon {
namespace {

using Delays = std::vector<std::uint32_t>;

struct Tuner {
  PufSpec puf;
  Delays swept;
  std::string prefix;
  std::size_t challenges = 0;
  api::CollectRequest collect;
  api::SymbolChoice symbols;

  api::AnalyzeDelayResult measure(const std::string& suffix, const Delays& delays,
                                  std::size_t count, Call& call) {
    collect.set_run(prefix + suffix);
    collect.set_delays(format_numbers(delays));
    collect.set_challenges(fmt::format("random:{}", count));
    api::AnalyzeDelayResult result = collect_and_analyze(collect, symbols, call);
    if (!result.has_best_delay()) throw Failure("no delay can be chosen. {}", result.cautions(0));
    // Fresh challenges, so that a lucky sweep does not confirm itself.
    if (collect.has_seed()) collect.set_seed(derive_seed(collect.seed(), 1));
    return result;
  }
};

Tuner plan(const api::TuneDelayRequest& request, Call& call) {
  constexpr std::size_t kSweptReadouts = 1600;
  constexpr std::size_t kBoardsForHigherOrders = 40;
  Tuner tuner;
  *tuner.collect.mutable_boards() = request.boards();
  *tuner.collect.mutable_puf() = request.puf();
  if (!request.puf().has_puf()) tuner.collect.mutable_puf()->set_puf("hbn");
  tuner.collect.set_votes(request.votes());
  if (request.has_seed()) tuner.collect.set_seed(request.seed());

  tuner.puf = choose_puf(tuner.collect.puf());
  if (tuner.puf.taps == 0) throw BadInput("--puf {} has no delay to tune; use hbn", tuner.puf.name);
  tuner.swept = choose_delays(
      request.has_delays() ? request.delays() : fmt::format("1-{}", tuner.puf.taps), tuner.puf);
  const std::size_t boards = open_sockets(request.boards(), tuner.puf, 0, call).size();
  if (boards < 2) {
    throw BadInput(
        "one board cannot show how much chips differ; attach at least two, better eight");
  }
  tuner.challenges = request.has_challenges()
                         ? request.challenges()
                         : std::clamp<std::size_t>(kSweptReadouts / boards, 20, 200);
  // Responses to random challenges hardly depend on each other, and few boards would blur the peak.
  if (boards < kBoardsForHigherOrders) tuner.symbols.set_order(1);
  // Stations that each tuned their delay must still be able to merge.
  const std::string usual = fmt::format("tune-{:06x}", secure_seed() >> 40);
  tuner.prefix = free_prefix(request.has_run() ? std::optional(request.run()) : std::nullopt, usual,
                             {"-sweep", "-refine"}, call);
  return tuner;
}

api::TuneDelayResult tune_delay(const api::TuneDelayRequest& request, Call& call) {
  constexpr std::size_t kRefinement = 4;
  Tuner tuner = plan(request, call);
  api::TuneDelayResult result;
  const auto& sweep = *result.mutable_sweep() =
      tuner.measure("-sweep", tuner.swept, tuner.challenges, call);
  const Delays tied(sweep.tied_delays().begin(), sweep.tied_delays().end());
  const Delays near_peak =
      entropy::delays_to_refine(sweep.best_delay(), tied, tuner.swept, tuner.puf.taps);
  const auto& refined = *result.mutable_refined() =
      tuner.measure("-refine", near_peak, kRefinement * tuner.challenges, call);

  const std::uint32_t best = refined.best_delay();
  result.set_simulated(refined.provenance().simulated());
  result.set_image(refined.provenance().image());
  result.set_best_delay(best);
  *result.mutable_tied_delays() = refined.tied_delays();
  result.set_best_at_edge(best == std::min(near_peak.front(), tuner.swept.front()) ||
                          best == std::max(near_peak.back(), tuner.swept.back()));
  const auto& point = refined.delays(std::ranges::find(near_peak, best) - near_peak.begin());
  if (point.net_rate() <= 0) {
    call.fail("noise outweighs entropy at every delay, so the default stays; try more --votes");
  } else if (!request.dry_run()) {
    store::Database database = call.write();
    store::save_best_delay(database, result.image(), tuner.puf.name, best, tuner.collect.run());
    result.set_stored(true);
  }
  return result;
}

const Operation kOperation(tune_delay);

}  // namespace
}  // namespace pufstation::daemon
