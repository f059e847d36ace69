#include "host/store/runs.hpp"

#include "host/base/error.hpp"
#include "host/base/random.hpp"
#include "host/base/text.hpp"
#include "host/bits/fleet.hpp"
#include "host/store/challenge_blocks.hpp"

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

std::vector<Run> select_runs(Database& database, std::optional<std::string_view> name) {
  Statement rows = database.query(
      fmt::format("SELECT {}, id FROM runs WHERE name = coalesce(?, name) ORDER BY id",
                  kRunColumns),
      name);
  std::vector<Run> runs;
  while (rows.step()) {
    Run& run = runs.emplace_back();
    std::string delays;
    with_columns(run, delays, [&](auto&... fields) { rows.read(fields..., run.id); });
    run.settings.delays = parse_numbers(delays, "a stored run's delay", 0, INT32_MAX);
    Statement tags =
        database.query("SELECT tag FROM run_tags WHERE run_id = ? ORDER BY rowid", run.id);
    while (tags.step()) run.tags.push_back(tags.text(0));
  }
  return runs;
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
    std::string marks = "?";
    for (std::size_t field = 1; field < sizeof...(fields); ++field) marks += ", ?";
    database.execute(fmt::format("INSERT INTO runs ({}) VALUES ({})", kRunColumns, marks),
                     fields...);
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

void delete_run(Database& database, const Run& run) {
  database.execute("DELETE FROM runs WHERE id = ?", run.id);
}

std::vector<Run> list_runs(Database& database) { return select_runs(database, std::nullopt); }

std::optional<Run> find_run(Database& database, std::string_view name) {
  std::vector<Run> runs = select_runs(database, name);
  if (runs.empty()) return std::nullopt;
  return std::move(runs.front());
}

Run require_run(Database& database, std::string_view name) {
  if (std::optional<Run> run = find_run(database, name)) return *std::move(run);
  std::vector<std::string> names;
  for (const Run& run : list_runs(database)) names.push_back(run.name);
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
  database.execute(
      "INSERT INTO run_boards (run_id, serial, kind, simulated, fingerprint, tuning) "
      "VALUES (?, ?, ?, ?, ?, ?)",
      run.id, board.serial, board.kind, board.simulated, board.fingerprint, board.tuning);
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
      "overruns, rejoins FROM run_boards WHERE run_id = ? "
      "ORDER BY iif(kind = 'imported', id, 0), length(serial), serial",
      run.id);
  std::vector<RunBoard> boards;
  while (rows.step()) {
    RunBoard& board = boards.emplace_back();
    LinkErrors& errors = board.errors;
    rows.read(board.id, board.serial, board.kind, board.simulated, board.fingerprint, board.tuning,
              errors.damaged_frames, errors.retries, errors.timeouts, errors.overruns,
              errors.rejoins);
  }
  return boards;
}

}  // namespace pufstation::store
