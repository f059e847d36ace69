#include "host/daemon/operation.hpp"
#include "host/daemon/run_summary.hpp"

namespace pufstation::daemon {
namespace {

api::RunsResult list_runs(const api::RunsRequest&, Call& call) {
  api::RunsResult result;
  for (api::RunSummary& run : summarise_runs(call)) *result.add_runs() = std::move(run);
  return result;
}

api::DeleteResult delete_run(const api::DeleteRequest& request, Call& call) {
  const store::FileLock only_writer = store::lock_run(call.database_path, request.run());
  store::Database existing = call.read();
  const store::Run run = store::require_run(existing, request.run());
  api::DeleteResult result;
  *result.mutable_deleted() = summarise_run(existing, run);
  if (!request.yes()) {
    throw BadInput("run '{}' holds {} readouts that cannot be brought back; add --yes to delete it",
                   run.name, result.deleted().readouts());
  }
  store::Database database = call.write();
  store::delete_run(database, run);
  return result;
}

const Operation kList(list_runs);
const Operation kDelete(delete_run);

}  // namespace
}  // namespace pufstation::daemon
