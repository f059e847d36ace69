#include "host/daemon/run_choice.hpp"

#include <algorithm>
#include <set>

#include "host/base/text.hpp"
#include "host/base/wording.hpp"
#include "host/store/coverage.hpp"

namespace pufstation::daemon {
namespace {

std::vector<std::uint32_t> chosen_delays(const api::RunChoice& choice, const store::Run& run) {
  const std::vector<std::uint32_t>& stored = run.settings.delays;
  if (!choice.has_delay()) return stored;
  if (std::ranges::count(stored, choice.delay()) != 0) return {choice.delay()};
  if (stored.back() == 0) throw BadInput("run '{}' has no delays; leave --delay out", run.name);
  throw BadInput("run '{}' was not measured at delay {}; give --delay one of {}", run.name,
                 choice.delay(), format_numbers(stored));
}

std::vector<store::RunBoard> chosen_boards(const api::RunChoice& choice,
                                           std::vector<store::RunBoard> boards) {
  for (const std::string& serial : std::set(choice.without().begin(), choice.without().end())) {
    if (std::erase_if(boards, [&](const auto& board) { return board.serial == serial; }) == 0) {
      throw BadInput("run '{}' has no board '{}'; check --without", choice.run(), serial);
    }
  }
  if (boards.empty()) throw BadInput("no board of run '{}' is left; check --without", choice.run());
  return boards;
}

api::Provenance provenance_of(const OpenRun& opened) {
  const store::Run& run = opened.run;
  const Origin origin = origin_of(opened.boards);
  api::Provenance provenance;
  provenance.set_run(run.name);
  if (origin.simulated) provenance.set_simulated(*origin.simulated);
  provenance.set_origin(origin.text);
  provenance.set_puf(run.settings.puf.description);
  provenance.set_image(run.image);
  provenance.set_boards(opened.boards.size());
  provenance.set_challenges(opened.challenges);
  provenance.set_challenge_bits(run.settings.puf.challenge_bits);
  provenance.set_response_bits(run.settings.puf.response_bits);
  provenance.set_rounds(run.settings.rounds);
  if (run.settings.votes != 0) provenance.set_votes(run.settings.votes);
  if (opened.delays.size() == 1 && opened.delays[0] != 0) provenance.set_delay(opened.delays[0]);
  provenance.set_challenge_kind(run.challenge_kind);
  if (run.temperature) provenance.set_temperature(*run.temperature);
  if (run.voltage) provenance.set_voltage(*run.voltage);
  for (const std::string& tag : run.tags) provenance.add_tags(tag);
  return provenance;
}

}  // namespace

Origin origin_of(const std::vector<store::RunBoard>& boards) {
  const auto marked = [&](std::optional<bool> mark) -> std::size_t {
    return std::ranges::count(boards, mark, &store::RunBoard::simulated);
  };
  const bool is_imported = std::ranges::count(boards, "imported", &store::RunBoard::kind) != 0;
  const std::string prefix = is_imported ? "imported, " : "";
  if (marked(true) == boards.size()) return {true, prefix + "simulated"};
  if (marked(true) != 0) return {true, prefix + "partly simulated"};
  if (marked(std::nullopt) != 0) return {std::nullopt, prefix + "of unknown origin"};
  return {false, prefix + "measured"};
}

std::unique_ptr<Fleet> OpenRun::fleet_at(std::uint32_t delay) const {
  return std::make_unique<store::StoredFleet>(database, run, boards, delay, challenges);
}

OpenRun open_run(const api::RunChoice& choice, Call& call) {
  store::Database database = call.read();
  OpenRun opened{.database = call.database_path, .run = store::require_run(database, choice.run())};
  const store::Run& run = opened.run;
  opened.delays = chosen_delays(choice, run);
  store::Rectangle usable = store::largest_rectangle(
      database, run, chosen_boards(choice, store::list_boards(database, run)), opened.delays);
  if (usable.challenges == 0) {
    throw BadInput("run '{0}' holds no readouts yet; finish it with 'collect --run {0} --resume'",
                   run.name);
  }
  for (const store::RunBoard& board : store::awaited_boards(database, run)) {
    usable.left_out.push_back(board.serial);
  }
  opened.boards = std::move(usable.boards);
  opened.challenges = usable.challenges;
  opened.provenance = provenance_of(opened);
  opened.provenance.set_complete(usable.left_out.empty() && usable.challenges == run.challenges);
  for (const std::string& serial : choice.without()) opened.provenance.add_boards_left_out(serial);
  for (const std::string& serial : usable.left_out) opened.provenance.add_boards_left_out(serial);
  if (!opened.provenance.complete()) {
    call.warn(fmt::format("run '{}' is incomplete: using the first {} of {} challenges on {}{}{}",
                          run.name, opened.challenges, run.challenges,
                          counted(opened.boards.size(), "board"),
                          usable.left_out.empty() ? "" : ", without ", list_some(usable.left_out)));
  }
  return opened;
}

OpenFleet open_fleet(const api::RunChoice& choice, Call& call) {
  OpenFleet opened{open_run(choice, call)};
  if (opened.delays.size() > 1) {
    throw BadInput("run '{}' has delays {}; choose one with --delay, or see 'analyze delay'",
                   choice.run(), format_numbers(opened.delays));
  }
  opened.fleet = opened.fleet_at(opened.delays.front());
  return opened;
}

}  // namespace pufstation::daemon
