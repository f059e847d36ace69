#include "host/store/merge.hpp"

#include <map>

#include "host/acquire/fingerprint.hpp"
#include "host/base/text.hpp"
#include "host/daemon/operation.hpp"
#include "host/daemon/run_summary.hpp"

namespace pufstation::daemon {
namespace {

namespace fs = std::filesystem;

store::Database open_source(const fs::path& file, const Call& call) {
  if (!fs::is_regular_file(file)) throw BadInput("there is no database at {}", file.string());
  if (fs::exists(call.database_path) && fs::equivalent(file, call.database_path)) {
    throw BadInput("{} is the database being merged into; name only the others", file.string());
  }
  return store::open_database(file, store::Access::kRead);
}

void warn_of_twins(const store::EnrollmentTotals& totals, Call& call) {
  std::vector<std::string> pairs;
  pairs.reserve(totals.twins.size());
  for (const auto& [one, other] : totals.twins)
    pairs.push_back(fmt::format("{} and {}", one, other));
  if (pairs.empty()) return;
  call.warn(
      fmt::format("{} are one chip, which makes the fleet's chips look more alike than they are; "
                  "revoke either name, "
                  "then 'enroll --replace' the board",
                  list_some(pairs)));
}

api::MergeResult merge(const api::MergeRequest& request, Call& call) {
  std::map<std::string, store::FileLock> locked_runs;
  for (const std::string& file : request.file()) {
    store::Database source = open_source(file, call);
    for (const std::string& name : store::run_names(source)) {
      if (locked_runs.contains(name)) continue;
      locked_runs.emplace(name, store::lock_run(call.database_path, name));
    }
  }

  store::Database database = call.write();
  store::Transaction all_or_nothing(database);
  store::MergeTotals totals;
  for (const std::string& file : request.file()) {
    store::Database source = open_source(file, call);
    store::merge_database(database, source, acquire::is_same_chip, totals, call.progress);
  }
  all_or_nothing.commit();
  warn_of_twins(totals.enrollments, call);

  api::MergeResult result;
  result.set_runs_added(totals.runs);
  result.set_boards_added(totals.boards);
  result.set_readouts_added(totals.readouts);
  result.set_enrollments_added(totals.enrollments.added);
  for (const auto& [name, lock] : locked_runs) {
    *result.add_runs() = summarise_run(database, store::require_run(database, name));
  }
  return result;
}

const Operation kOperation(merge);

}  // namespace
}  // namespace pufstation::daemon
