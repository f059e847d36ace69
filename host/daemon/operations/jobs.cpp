#include "host/daemon/run_summary.hpp"
#include "host/daemon/server.hpp"

namespace pufstation::daemon {
namespace {

api::DaemonResult run_daemon(const api::DaemonRequest&, Call& call) {
  call.write();  // a wrong --db is refused now, and not at the first job
  Station::Options options = call.station.options();
  options.is_daemon = true;
  Station station(options);
  api::DaemonResult result;
  result.set_jobs_served(serve(station, call.progress));
  return result;
}

api::StatusResult report_status(const api::StatusRequest&, Call& call) {
  api::StatusResult result;
  result.set_daemon(call.station.options().is_daemon);
  for (const std::shared_ptr<Job>& job : call.station.jobs())
    *result.add_jobs() = job->status(true);
  for (const api::RunSummary& run : summarise_runs(call)) {
    if (!run.complete()) result.add_incomplete_runs(run.name());
  }
  return result;
}

api::CancelResult cancel_job(const api::CancelRequest& request, Call& call) {
  if (!call.station.options().is_daemon) {
    throw BadInput("no daemon serves {}; stop a command that runs by itself with Ctrl-C",
                   call.database_path.string());
  }
  std::vector<std::shared_ptr<Job>> jobs = call.station.jobs();
  std::erase_if(jobs, [&](const std::shared_ptr<Job>& job) {
    return job->is_finished() || (request.has_job() && job->id() != request.job()) ||
           (request.has_run() && job->run_name() != request.run());
  });
  if (jobs.empty()) throw BadInput("no such job is running; see 'pufstation status'");
  if (jobs.size() > 1) {
    throw BadInput("{} jobs match; give the number that 'pufstation status' shows", jobs.size());
  }
  jobs.front()->request_stop();
  jobs.front()->wait_for(std::chrono::seconds(30));
  api::CancelResult result;
  *result.mutable_job() = jobs.front()->status(false);
  return result;
}

const Operation kDaemon(run_daemon);
const Operation kStatus(report_status);
const Operation kCancel(cancel_job);

}  // namespace
}  // namespace pufstation::daemon
