#include "host/acquire/capability.hpp"
#include "host/acquire/collection.hpp"
#include "host/base/text.hpp"
#include "host/daemon/board_choice.hpp"
#include "host/daemon/challenge_choice.hpp"
#include "host/daemon/flags.hpp"
#include "host/daemon/job.hpp"
#include "host/daemon/run_settings.hpp"
#include "host/daemon/run_summary.hpp"
#include "host/store/calibrations.hpp"
#include "host/store/challenge_blocks.hpp"
#include "host/store/coverage.hpp"

namespace pufstation::daemon {
namespace {

using acquire::Rack;

// Runs have independent noise, yet the same command gives the same data.
std::uint64_t noise_seed_of(const store::Run& run) {
  return derive_seed(run.seed.value_or(0), seed_from_text(run.name));
}

Rack connect(std::vector<link::Socket> sockets, const api::CollectRequest& request, Call& call) {
  if (printable(request.suffix()) != request.suffix()) throw BadInput("--suffix must be printable");
  if (request.has_suffix() && is_simulated_fleet(request.boards())) {
    throw BadInput("--suffix is for USB boards; add simulated ones by raising COUNT");
  }
  for (link::Socket& socket : sockets) {
    socket.suffix = request.suffix();
    socket.serial += socket.suffix;
  }
  const std::chrono::duration<double> wait(request.wait());
  return {std::move(sockets),
          call.threads,
          call.progress,
          call.boards,
          {.absence = std::chrono::duration_cast<acquire::Clock::duration>(wait)}};
}

void require_space(const store::Run& run, const Rack& rack, store::Database& database,
                   std::size_t challenge_bytes) {
  std::map<std::string, std::uint64_t> stored;
  for (const store::RunBoard& board : store::list_boards(database, run)) {
    stored[board.serial] = store::stored_readouts(database, run, board);
  }
  double missing = 0;
  for (std::size_t board = 0; board < rack.size(); ++board) {
    missing += static_cast<double>(run.readouts_per_board() - stored[rack.socket(board).serial]);
  }
  store::require_space(database.path(), acquire::storage_bytes(run.settings, missing) +
                                            2.0 * static_cast<double>(challenge_bytes));
}

std::string unfinished(const api::RunSummary& run, const Call& call) {
  const auto& boards = run.incomplete_boards();
  if (boards.empty()) return fmt::format("run '{}' is complete", run.name());
  return fmt::format(
      "run '{}' is incomplete on {}; {}", run.name(), list_some({boards.begin(), boards.end()}, 20),
      call.collects_on_the_way
          ? "repeat the command to start afresh, under a new name if you gave --run"
          : "the same command with --resume goes on, and 'delete --board' gives a board up");
}

// Records the run if it is new, then takes what the rack's boards lack.
void measure(Rack& rack, store::Run& run, const BitMatrix& challenges, Call& call) {
  store::Database existing = call.read();
  require_space(run, rack, existing, run.id == 0 ? challenges.bytes().size() : 0);
  acquire::Roster roster = acquire::admit_boards(rack, existing, run);
  acquire::require_capable(rack, run.settings);

  store::Database database = call.write();
  store::Transaction transaction(database);
  if (run.id == 0) store::create_run(database, run, challenges);
  acquire::record_new_boards(rack, roster, database, run);
  transaction.commit();
  try {
    acquire::collect_missing(rack, roster, database, run, challenges, call.progress);
  } catch (const Failure& failure) {
    call.fail(
        fmt::format("{}; {}", failure.what(), unfinished(summarise_run(database, run), call)));
  }
}

Rack start(const api::CollectRequest& request, Call& call) {
  store::Database existing = call.read();
  store::require_free_name(existing, request.run());
  store::Run run = plan_run(request);
  const PufSpec& puf = run.settings.puf;
  std::vector<link::Socket> sockets = open_sockets(request.boards(), puf, noise_seed_of(run), call);
  const ChosenChallenges chosen = choose_challenges(request, puf.challenge_bits, *run.seed, call);
  run.challenge_kind = chosen.kind;
  run.challenges = chosen.challenges.rows();

  Rack rack = connect(std::move(sockets), request, call);
  run.image = acquire::require_capable(rack, run.settings).image_name();
  if (!request.has_delays()) run.settings.delays = {store::default_delay(existing, run.image, puf)};
  measure(rack, run, chosen.challenges, call);
  return rack;
}

std::vector<link::Socket> unfinished_sockets(store::Database& database, const store::Run& run,
                                             const api::BoardChoice& choice, Call& call) {
  std::vector<link::Socket> sockets;
  std::vector<store::RunBoard> boards = store::list_boards(database, run);
  std::erase_if(boards, [&](const store::RunBoard& board) {
    return store::stored_readouts(database, run, board) == run.readouts_per_board();
  });
  std::ranges::move(store::awaited_boards(database, run), std::back_inserter(boards));
  for (const store::RunBoard& board : boards) {
    try {
      sockets.push_back(
          reopen_socket(board.kind, board.serial, choice, run.settings.puf, noise_seed_of(run)));
    } catch (const Error& absent) {
      call.warn(absent.what());
    }
  }
  return sockets;
}

std::optional<Rack> resume(const api::CollectRequest& given, const api::CollectRequest& request,
                           Call& call) {
  store::Database existing = call.read();
  store::Run run = store::require_run(existing, request.run());
  check_against_run(given, run);
  if (given.challenges().starts_with("file:") &&
      store::digest_challenges(
          choose_challenges(given, run.settings.puf.challenge_bits, 0, call).challenges) !=
          run.challenge_digest) {
    throw BadInput(
        "that file differs from the challenges of run '{}'; leave it out, or start a new run",
        run.name);
  }
  const api::BoardChoice choice = with_run_conditions(request.boards(), run);
  std::vector<link::Socket> sockets =
      given.boards().has_boards() || given.has_suffix()
          ? open_sockets(choice, run.settings.puf, noise_seed_of(run), call)
          : unfinished_sockets(existing, run, choice, call);
  if (sockets.empty()) return std::nullopt;

  Rack rack = connect(std::move(sockets), request, call);
  const std::string image = acquire::require_capable(rack, run.settings).image_name();
  if (image != run.image) {
    throw BadInput(
        "run '{}' was measured on image {} and these boards hold {}, which is another PUF; use the "
        "first image, or start a new run",
        run.name, run.image, image);
  }
  measure(rack, run, store::read_challenges(existing, run, 0, run.challenges), call);
  return rack;
}

void describe_outcome(const std::optional<Rack>& rack, api::CollectResult& result, Call& call) {
  store::Database database = call.read();
  const store::Run run = store::require_run(database, result.run());
  *result.mutable_summary() = summarise_run(database, run);
  for (std::size_t board = 0; rack && board < rack->size(); ++board) {
    *result.add_per_board() = to_message(rack->status(board));
    result.set_readouts_taken(result.readouts_taken() + rack->status(board).readouts);
  }
  result.set_unsettled(store::unsettled_evaluations(database, run));
  if (result.unsettled() != 0) {
    call.warn(fmt::format("{} evaluations were read before they had settled; see --settle-cycles",
                          result.unsettled()));
  }

  const std::string failures = rack ? acquire::describe_failures(*rack) : "";
  if (!result.summary().complete()) {
    call.fail(unfinished(result.summary(), call) + (failures.empty() ? "" : ". " + failures));
  } else if (!failures.empty()) {
    call.fail(fmt::format("run '{}' is complete, but not every board named is as it was. {}",
                          result.run(), failures));
  }
}

api::CollectResult collect(const api::CollectRequest& given, Call& call) {
  const acquire::Clock::time_point began = acquire::Clock::now();
  api::CollectRequest request = given;
  fill_defaults(request);
  const store::FileLock only_writer = store::lock_run(call.database_path, request.run());
  const std::optional<Rack> rack =
      request.resume() ? resume(given, request, call) : std::optional(start(request, call));
  api::CollectResult result;
  result.set_run(request.run());
  describe_outcome(rack, result, call);
  result.set_seconds(std::chrono::duration<double>(acquire::Clock::now() - began).count());
  return result;
}

const Operation kOperation(collect, Defaults::kLeftOut);

}  // namespace
}  // namespace pufstation::daemon
