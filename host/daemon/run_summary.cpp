#include "host/daemon/run_summary.hpp"

#include "host/daemon/run_choice.hpp"
#include "host/store/coverage.hpp"

namespace pufstation::daemon {

api::RunSummary summarise_run(store::Database& database, const store::Run& run) {
  const std::vector<store::RunBoard> boards = store::list_boards(database, run);
  const Settings& settings = run.settings;
  api::RunSummary summary;
  for (const store::RunBoard& board : boards) {
    const std::uint64_t stored = store::stored_readouts(database, run, board);
    summary.set_readouts(summary.readouts() + stored);
    if (stored != run.readouts_per_board()) summary.add_incomplete_boards(board.serial);
  }
  for (const store::RunBoard& board : store::awaited_boards(database, run)) {
    summary.add_incomplete_boards(board.serial);
  }
  summary.set_name(run.name);
  summary.set_boards(boards.size());
  summary.set_challenges(run.challenges);
  summary.set_complete(summary.incomplete_boards().empty());
  const Origin origin = origin_of(boards);
  if (origin.simulated) summary.set_simulated(*origin.simulated);
  summary.set_origin(origin.text);
  summary.set_puf(settings.puf.description);
  summary.set_challenge_bits(settings.puf.challenge_bits);
  summary.set_response_bits(settings.puf.response_bits);
  if (settings.votes != 0) summary.set_votes(settings.votes);
  summary.set_rounds(settings.rounds);
  summary.mutable_delays()->Add(settings.delays.begin(), settings.delays.end());
  summary.set_challenge_kind(run.challenge_kind);
  if (run.seed) summary.set_seed(*run.seed);
  if (run.fleet_seed) summary.set_fleet_seed(*run.fleet_seed);
  if (run.noise) summary.set_noise(*run.noise);
  summary.set_image(run.image);
  if (run.temperature) summary.set_temperature(*run.temperature);
  if (run.voltage) summary.set_voltage(*run.voltage);
  summary.mutable_tags()->Add(run.tags.begin(), run.tags.end());
  summary.set_created_at(run.created_at);
  return summary;
}

std::vector<api::RunSummary> summarise_runs(Call& call) {
  store::Database database = call.read();
  std::vector<api::RunSummary> summaries;
  for (const std::string& name : store::run_names(database)) {
    try {
      summaries.push_back(summarise_run(database, store::require_run(database, name)));
    } catch (const Error& damage) {
      call.warn(damage.what());
    }
  }
  return summaries;
}

}  // namespace pufstation::daemon
