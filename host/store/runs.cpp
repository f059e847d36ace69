#include "host/store/runs.hpp"

#include "host/base/error.hpp"
#include "host/base/random.hpp"
#include "host/base/text.hpp"
#include "host/bits/fleet.hpp"
#include "host/store/challenge_blocks.hpp"
#include "host/store/checksum.hpp"

namespace pufstation::store {
namespace {

constexpr std::string_view kRunColumns =
    "name, created_at, program, puf, description, fabric, variant, shape, chains, taps, "
    "default_delay, challenge_bits, response_bits, votes, rounds, delays, settle_cycles, "
    "challenge_kind, challenges, challenge_digest, seed, block_challenges, image, fleet_seed, "
    "noise, skew, temperature, voltage";

// Hands a run's fields to `use` in the order of kRunColumns, for writing and reading alike.
void with_columns(Run& run, std::string& delays, auto use) {
  Settings& settings = run.settings;
  PufSpec& puf = settings.puf;
  use(run.name, run.created_at, run.program, puf.name, puf.description, puf.fabric, puf.variant,
      puf.shape, puf.chains, puf.taps, puf.default_delay, puf.challenge_bits, puf.response_bits,
      settings.votes, settings.rounds, delays, settings.settle_cycles, run.challenge_kind,
      run.challenges, run.challenge_digest, run.seed, run.block_challenges, run.image,
      run.fleet_seed, run.noise, run.skew, run.temperature, run.voltage);
}

// Names and labels are left out, so that they can be corrected with SQL.
std::int64_t checksum(const Run& run, std::string_view delays) {
  const Settings& settings = run.settings;
  const PufSpec& puf = settings.puf;
  return checksum_values(puf.name, puf.fabric, puf.variant, puf.shape, puf.chains, puf.taps,
                         puf.default_delay, puf.challenge_bits, puf.response_bits, settings.votes,
                         settings.rounds, delays, settings.settle_cycles, run.challenges,
                         run.challenge_digest, run.block_challenges, run.image);
}

std::int64_t checksum(const RunBoard& board) {
  return checksum_values(board.serial, board.kind, board.simulated ? int{*board.simulated} : -1,
                         board.fingerprint, board.tuning);
}

[[noreturn]] void fail_as_damaged(const Database& database, const Run& run) {
  throw Failure(
      "the record of run '{}' is damaged; restore a copy of {}, or 'delete --yes' the run",
      run.name, database.path().string());
}

void stop_awaiting(Database& database, const Run& run, std::string_view serial) {
  database.execute("DELETE FROM awaited_boards WHERE run_id = ? AND serial = ?", run.id, serial);
}

}  // namespace

void require_free_name(Database& database, std::string_view name) {
  if (name.empty() || name.size() > kMostNameBytes || printable(name) != name) {
    throw BadInput("a run's name is 1 to {} printable characters; choose another with --run",
                   kMostNameBytes);
  }
  if (const std::optional<Run> run = find_run(database, name)) {
    throw BadInput("a run named '{}' exists already; choose another name{}", name,
                   run->settings.puf.name.empty() ? "" : ", or continue it with collect --resume");
  }
}

void create_run(Database& database, Run& run, const BitMatrix& challenges) {
  require_free_name(database, run.name);
  if (run.created_at.empty()) run.created_at = now_utc();
  if (run.program.empty()) run.program = PUFSTATION_VERSION;
  run.challenges = challenges.rows();
  run.challenge_digest = digest_challenges(challenges);
  run.block_challenges = block_challenges_for(run.settings.puf.response_bits, run.settings.rounds);

  std::string delays = format_numbers(run.settings.delays);
  with_columns(run, delays, [&](const auto&... fields) {
    std::string marks;
    for (std::size_t field = 0; field < sizeof...(fields); ++field) marks += "?, ";
    database.execute(
        fmt::format("INSERT INTO runs ({}, checksum) VALUES ({}?)", kRunColumns, marks), fields...,
        checksum(run, delays));
  });
  run.id = database.last_id();
  add_tags(database, run, run.tags);
  write_challenges(database, run, challenges);
}

void add_tags(Database& database, const Run& run, const std::vector<std::string>& tags) {
  for (const std::string& tag : tags) {
    database.execute("INSERT OR IGNORE INTO run_tags VALUES (?, ?)", run.id, tag);
  }
}

void rename_run(Database& database, const Run& run, std::string_view name) {
  require_free_name(database, name);
  database.execute("UPDATE runs SET name = ? WHERE id = ?", name, run.id);
  database.execute("UPDATE best_delays SET run = ? WHERE run = ?", name, run.name);
}

void delete_run(Database& database, std::string_view name) {
  database.execute("DELETE FROM runs WHERE name = ?", name);
}

std::vector<std::string> run_names(Database& database) {
  std::vector<std::string> names;
  for (Statement rows = database.query("SELECT name FROM runs ORDER BY id"); rows.step();) {
    names.push_back(rows.text(0));
  }
  return names;
}

std::optional<Run> find_run(Database& database, std::string_view name) {
  Statement row = database.query(
      fmt::format("SELECT {}, id, checksum FROM runs WHERE name = ?", kRunColumns), name);
  if (!row.step()) return std::nullopt;
  Run run;
  std::string delays;
  std::int64_t stored_checksum = 0;
  with_columns(run, delays, [&](auto&... fields) { row.read(fields..., run.id, stored_checksum); });
  if (stored_checksum != checksum(run, delays)) fail_as_damaged(database, run);
  run.settings.delays = parse_numbers(delays, "a stored run's delay", 0, INT32_MAX);
  Statement tags =
      database.query("SELECT tag FROM run_tags WHERE run_id = ? ORDER BY rowid", run.id);
  while (tags.step()) run.tags.push_back(tags.text(0));
  return run;
}

Run require_run(Database& database, std::string_view name) {
  if (std::optional<Run> run = find_run(database, name)) return *std::move(run);
  const std::vector<std::string> names = run_names(database);
  if (names.empty()) {
    throw BadInput("there is no run '{}', as {} holds none; collect or import one, or check --db",
                   name, database.path().string());
  }
  throw BadInput("there is no run '{}'; choose from {} ('pufstation runs' lists them)", name,
                 list_some(names));
}

FileLock lock_run(const std::filesystem::path& database, std::string_view name) {
  std::optional<FileLock> lock =
      FileLock::try_take(std::filesystem::weakly_canonical(database) +=
                         fmt::format("-{:x}.lock", seed_from_text(name)));
  if (!lock) {
    throw Failure("another job is writing to run '{}'; wait for it, or stop it first", name);
  }
  return *std::move(lock);
}

void add_board(Database& database, const Run& run, RunBoard& board) {
  stop_awaiting(database, run, board.serial);
  database.execute(
      "INSERT INTO run_boards (run_id, serial, kind, simulated, fingerprint, tuning, checksum) "
      "VALUES (?, ?, ?, ?, ?, ?, ?)",
      run.id, board.serial, board.kind, board.simulated, board.fingerprint, board.tuning,
      checksum(board));
  board.id = database.last_id();
  if (board.errors != LinkErrors{}) add_link_errors(database, board, board.errors);
}

void add_link_errors(Database& database, const RunBoard& board, const LinkErrors& errors) {
  database.execute(
      "UPDATE run_boards SET damaged_frames = damaged_frames + ?, retries = retries + ?, "
      "timeouts = timeouts + ?, overruns = overruns + ?, rejoins = rejoins + ? WHERE id = ?",
      errors.damaged_frames, errors.retries, errors.timeouts, errors.overruns, errors.rejoins,
      board.id);
}

std::vector<RunBoard> list_boards(Database& database, const Run& run) {
  Statement rows = database.query(
      "SELECT id, serial, kind, simulated, fingerprint, tuning, damaged_frames, retries, timeouts, "
      "overruns, rejoins, checksum FROM run_boards WHERE run_id = ? "
      "ORDER BY iif(kind = 'imported', id, 0), length(serial), serial",
      run.id);
  std::vector<RunBoard> boards;
  while (rows.step()) {
    RunBoard& board = boards.emplace_back();
    LinkErrors& errors = board.errors;
    rows.read(board.id, board.serial, board.kind, board.simulated, board.fingerprint, board.tuning,
              errors.damaged_frames, errors.retries, errors.timeouts, errors.overruns,
              errors.rejoins);
    if (rows.integer(11) != checksum(board)) fail_as_damaged(database, run);
  }
  return boards;
}

void delete_board(Database& database, const Run& run, std::string_view serial) {
  stop_awaiting(database, run, serial);
  database.execute("DELETE FROM run_boards WHERE run_id = ? AND serial = ?", run.id, serial);
}

void await_board(Database& database, const Run& run, const RunBoard& board) {
  database.execute(
      "INSERT OR IGNORE INTO awaited_boards SELECT ?1, ?2, ?3 "
      "WHERE NOT EXISTS (SELECT 1 FROM run_boards WHERE run_id = ?1 AND serial = ?2)",
      run.id, board.serial, board.kind);
}

std::vector<RunBoard> awaited_boards(Database& database, const Run& run) {
  Statement rows = database.query(
      "SELECT serial, kind FROM awaited_boards WHERE run_id = ? ORDER BY length(serial), serial",
      run.id);
  std::vector<RunBoard> boards;
  while (rows.step()) boards.push_back({rows.text(0), rows.text(1)});
  return boards;
}

}  // namespace pufstation::store
