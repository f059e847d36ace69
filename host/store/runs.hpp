#pragma once

#include "host/base/link_errors.hpp"
#include "host/base/settings.hpp"
#include "host/store/file_lock.hpp"
#include "host/store/sqlite.hpp"

// The functions that write expect the caller to hold a Transaction.
namespace pufstation::store {

inline constexpr std::size_t kMostNameBytes = 200;

struct Run {
  std::string name;
  Settings settings;
  std::string challenge_kind;
  std::optional<std::uint64_t> seed;
  std::string image;
  // For model and Verilator boards.
  std::optional<std::uint64_t> fleet_seed;
  std::optional<double> noise;
  std::optional<double> skew;

  std::optional<double> temperature;
  std::optional<double> voltage;
  std::vector<std::string> tags;

  // Filled in by create_run.
  std::int64_t id = 0;
  std::string created_at;
  std::string program;
  std::size_t challenges = 0;
  std::string challenge_digest;
  std::size_t block_challenges = 0;

  std::uint64_t readouts_per_board() const {
    return challenges * settings.delays.size() * settings.rounds;
  }
};

struct RunBoard {
  std::string serial;
  std::string kind;               // "usb", "verilator", "model" or "imported"
  std::optional<bool> simulated;  // unset if imported without a mark
  Bytes fingerprint;
  Tuning tuning;
  LinkErrors errors;
  std::int64_t id = 0;  // filled in by add_board
};

// Throws BadInput if the name is taken, or is not fit to be a run's.
void require_free_name(Database& database, std::string_view name);
// Data without challenges passes a matrix of width 0 that has a row for each.
void create_run(Database& database, Run& run, const BitMatrix& challenges);
void add_tags(Database& database, const Run& run, const std::vector<std::string>& tags);
// Throws BadInput if the name is not free.
void rename_run(Database& database, const Run& run, std::string_view name);
void delete_run(Database& database, std::string_view name);

std::vector<std::string> run_names(Database& database);
// This and list_boards throw Failure for a damaged record.
std::optional<Run> find_run(Database& database, std::string_view name);
// Throws BadInput, naming the runs that there are.
Run require_run(Database& database, std::string_view name);

// Only one job at a time adds to a run. Throws Failure if another does.
FileLock lock_run(const std::filesystem::path& database, std::string_view name);

void add_board(Database& database, const Run& run, RunBoard& board);
void add_link_errors(Database& database, const RunBoard& board, const LinkErrors& errors);
// Imported boards in the order of their files; measured ones by serial, however they were merged.
std::vector<RunBoard> list_boards(Database& database, const Run& run);
// With its readouts, or from among the awaited.
void delete_board(Database& database, const Run& run, std::string_view serial);

// Notes a board that was chosen but has not answered, unless the run holds it. add_board ends that.
void await_board(Database& database, const Run& run, const RunBoard& board);
// With only their serial and kind.
std::vector<RunBoard> awaited_boards(Database& database, const Run& run);

}  // namespace pufstation::store
