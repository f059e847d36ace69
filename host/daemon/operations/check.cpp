#include "host/store/check.hpp"

#include <algorithm>

#include "host/base/text.hpp"
#include "host/daemon/operation.hpp"
#include "host/store/calibrations.hpp"
#include "host/store/enrollment_pairs.hpp"
#include "proto/runs.pb.h"

namespace pufstation::daemon {
namespace {

// Only what can be measured again is dropped.
bool drop_damaged(const store::Run& run, const store::RunCheck& check, Call& call) {
  if (check.damaged.empty() || check.has_damaged_challenges || run.settings.puf.name.empty()) {
    return false;
  }
  store::Database database = call.write();
  store::Transaction transaction(database);
  for (const store::DamagedBlock& block : check.damaged) store::drop_block(database, block);
  transaction.commit();
  call.warn(fmt::format("'collect --run {} --resume' measures the dropped blocks again", run.name));
  return true;
}

void add_findings(const store::Run& run, const store::RunCheck& check, bool dropped,
                  api::CheckResult& result) {
  result.set_blocks(result.blocks() + check.blocks);
  const auto add = [&](store::Range range) -> api::CheckResult::Damage& {
    api::CheckResult::Damage& damage = *result.add_damaged();
    damage.set_run(run.name);
    damage.set_first_challenge(range.first + 1);
    damage.set_challenges(range.count);
    return damage;
  };
  if (check.has_damaged_challenges) add({0, run.challenges});
  for (const store::DamagedBlock& block : check.damaged) {
    api::CheckResult::Damage& damage = add(block.range);
    damage.set_serial(block.serial);
    damage.set_delay(block.delay);
    damage.set_dropped(dropped);
  }
}

void check_enrollments(store::Database& database, api::CheckResult& result, Call& call) {
  const std::vector<std::string> serials = store::serials_with_damaged_pairs(database);
  for (const std::string& serial : serials) result.add_damaged_enrollments(serial);
  const std::vector<std::string> errors = store::check_enrollment_records(database);
  for (const std::string& error : errors) result.add_file_errors(printable(error));
  if ((serials.empty() && errors.empty()) || !result.ok()) return;
  result.set_ok(false);
  call.fail(errors.empty() ? fmt::format("the enrolled pairs of {} are damaged; merge in an intact "
                                         "copy, or 'enroll --replace'",
                                         list_some(serials))
                           : printable(errors.front()));
}

void check_calibrations(bool repairs, store::Database& database, api::CheckResult& result,
                        Call& call) {
  const std::vector<std::string> errors = store::check_calibrations(database);
  if (errors.empty()) return;
  if (repairs) {
    store::Database writable = call.write();
    store::drop_damaged_calibrations(writable);
    for (const std::string& error : errors) {
      call.warn(error.substr(0, error.find("; ")) + ", and was dropped; measure it again");
    }
    return;
  }
  for (const std::string& error : errors) result.add_file_errors(error);
  result.set_ok(false);
  call.fail(errors.front());
}

// Blocks cannot be judged by a damaged record, so its run is reported and left alone.
std::vector<store::Run> readable_runs(const api::CheckRequest& request, store::Database& database,
                                      api::CheckResult& result) {
  std::vector<store::Run> runs;
  for (const std::string& name :
       request.has_run() ? std::vector{request.run()} : store::run_names(database)) {
    try {
      const store::Run run = store::require_run(database, name);
      store::list_boards(database, run);
      runs.push_back(run);
    } catch (const Failure& damage) {
      result.add_file_errors(printable(damage.what()));
    }
  }
  return runs;
}

api::CheckResult check(const api::CheckRequest& request, Call& call) {
  if (!std::filesystem::exists(call.database_path)) {
    throw BadInput("there is no database at {}; check --db", call.database_path.string());
  }
  store::Database database = call.read();
  api::CheckResult result;
  const std::vector<store::Run> runs = readable_runs(request, database, result);
  result.set_runs(runs.size());
  if (!request.has_run()) {
    call.progress.begin("checking the file's structure", 0);
    for (const std::string& error : store::check_file(database))
      result.add_file_errors(printable(error));
  }
  std::uint64_t blocks = 0;
  for (const store::Run& run : runs) blocks += store::count_blocks(database, run);
  call.progress.begin("blocks checked", blocks);
  for (const store::Run& run : runs) {
    const bool repairs = request.repair() && result.file_errors().empty();
    std::optional<store::FileLock> only_writer;
    if (repairs) only_writer.emplace(store::lock_run(call.database_path, run.name));
    const store::RunCheck found = store::check_run(database, run, call.progress);
    add_findings(run, found, repairs && drop_damaged(run, found, call), result);
  }

  result.set_ok(result.file_errors().empty() &&
                std::all_of(result.damaged().begin(), result.damaged().end(),
                            [](const auto& damage) { return damage.dropped(); }));
  if (!result.ok()) {
    call.fail(request.repair() || !result.file_errors().empty()
                  ? "the database has damage that cannot be measured again; restore a copy"
                  : "the database is damaged; restore a copy, or drop the damaged blocks with "
                    "'check --repair' and measure them again");
  }
  if (!request.has_run()) {
    check_enrollments(database, result, call);
    check_calibrations(request.repair(), database, result, call);
  }
  return result;
}

const Operation kOperation(check);

}  // namespace
}  // namespace pufstation::daemon
