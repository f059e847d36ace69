#include <algorithm>

#include "host/base/wording.hpp"
#include "host/daemon/operation.hpp"
#include "host/daemon/run_summary.hpp"
#include "host/store/coverage.hpp"

namespace pufstation::daemon {
namespace {

api::RunsResult list_runs(const api::RunsRequest&, Call& call) {
  api::RunsResult result;
  for (api::RunSummary& run : summarise_runs(call)) *result.add_runs() = std::move(run);
  return result;
}

std::uint64_t readouts_of(const std::string& serial, store::Database& database,
                          const store::Run& run) {
  const std::vector<store::RunBoard> boards = store::list_boards(database, run);
  const auto board = std::ranges::find(boards, serial, &store::RunBoard::serial);
  if (board != boards.end()) {
    if (boards.size() > 1) return store::stored_readouts(database, run, *board);
    throw BadInput("{} is the only board of run '{}'; leave --board out", serial, run.name);
  }
  if (std::ranges::count(store::awaited_boards(database, run), serial, &store::RunBoard::serial) ==
      0) {
    throw BadInput("run '{}' has no board '{}'; check --board", run.name, serial);
  }
  return 0;
}

// Nothing can be said of its contents.
api::DeleteResult delete_damaged_run(const api::DeleteRequest& request, const Failure& damage,
                                     Call& call) {
  if (request.has_board() || !request.yes()) throw Failure("{}", damage.what());
  store::Database database = call.write();
  store::delete_run(database, request.run());
  api::DeleteResult result;
  result.mutable_run()->set_name(request.run());
  result.mutable_run()->set_origin("damaged");
  return result;
}

api::DeleteResult delete_run(const api::DeleteRequest& request, Call& call) {
  const store::FileLock only_writer = store::lock_run(call.database_path, request.run());
  store::Database existing = call.read();
  api::DeleteResult result;
  store::Run run;
  try {
    run = store::require_run(existing, request.run());
    *result.mutable_run() = summarise_run(existing, run);
  } catch (const Failure& damage) {
    return delete_damaged_run(request, damage, call);
  }
  if (request.has_board()) result.set_board(request.board());
  result.set_readouts_deleted(request.has_board() ? readouts_of(request.board(), existing, run)
                                                  : result.run().readouts());
  if (!request.yes()) {
    throw BadInput("that removes {} of run '{}' for good; add --yes to go on",
                   counted(result.readouts_deleted(), "readout"), run.name);
  }
  store::Database database = call.write();
  store::Transaction transaction(database);
  request.has_board() ? store::delete_board(database, run, request.board())
                      : store::delete_run(database, run.name);
  transaction.commit();
  return result;
}

api::RenameResult rename_run(const api::RenameRequest& request, Call& call) {
  const store::FileLock only_writer = store::lock_run(call.database_path, request.run());
  store::Database existing = call.read();
  const store::Run run = store::require_run(existing, request.run());
  store::Database database = call.write();
  store::Transaction transaction(database);
  store::rename_run(database, run, request.to());
  transaction.commit();
  api::RenameResult result;
  result.set_old_name(run.name);
  result.set_name(request.to());
  return result;
}

const Operation kList(list_runs);
const Operation kDelete(delete_run);
const Operation kRename(rename_run);

}  // namespace
}  // namespace pufstation::daemon
