#include "host/report/text/jobs.hpp"

#include <cmath>

#include "host/report/text/phrases.hpp"
#include "host/report/text/table.hpp"
#include "host/report/text/view.hpp"

namespace pufstation::report {
namespace {

constexpr int kBoardsListedInFull = 32;

std::string describe_job(const api::JobStatus& job) {
  std::string text = fmt::format("Job {}, {}{}{}: {}\n", job.id(), job.command(),
                                 job.run().empty() ? "" : " ", job.run(), job.state());
  if (job.total() != 0) text += fmt::format("  {}\n", progress_line(job));
  if (!job.error().empty()) text += fmt::format("  {}\n", job.error());
  return text;
}

std::string render_status(const api::StatusResult& result) {
  std::string text = !result.daemon()        ? "No daemon serves this database.\n"
                     : result.jobs().empty() ? "The daemon has no jobs.\n"
                                             : "";
  for (const api::JobStatus& job : result.jobs()) {
    text += describe_job(job);
    if (job.state() == "running" && !job.per_board().empty()) text += board_states(job.per_board());
  }
  for (const std::string& run : result.incomplete_runs()) {
    text += fmt::format("Run {} is incomplete.\n", run);
  }
  return text;
}

std::string render_cancel(const api::CancelResult& result) { return describe_job(result.job()); }
std::string render_daemon(const api::DaemonResult&) { return {}; }

const TextView kStatus(render_status);
const TextView kCancel(render_cancel);
const TextView kDaemon(render_daemon);

}  // namespace

std::string progress_line(const api::JobStatus& job) {
  if (job.total() == 0) return job.stage();
  std::string line = fmt::format("{}: {} of {} ({} %)", job.stage(), grouped(job.done()),
                                 grouped(job.total()), 100 * job.done() / job.total());
  if (job.per_second() >= 1)
    line += fmt::format(", {} a second", grouped(std::llround(job.per_second())));
  if (job.has_seconds_left()) line += fmt::format(", {} left", duration(job.seconds_left()));
  return line;
}

bool has_trouble(const api::BoardState& board) {
  return !board.cause().empty() || board.damaged_frames() + board.retries() + board.timeouts() +
                                           board.overruns() + board.rejoins() !=
                                       0;
}

std::string board_states(const google::protobuf::RepeatedPtrField<api::BoardState>& boards) {
  Table table({"Board", "State", ">Readouts", ">Damaged", ">Retries", ">Timeouts", ">Overruns",
               ">Rejoins", ""});
  int unlisted = 0;
  for (const api::BoardState& board : boards) {
    if (boards.size() > kBoardsListedInFull && !has_trouble(board)) {
      ++unlisted;
      continue;
    }
    table.add({board.serial() + simulated_mark(board.simulated()), board.state(),
               grouped(board.readouts()), grouped(board.damaged_frames()), grouped(board.retries()),
               grouped(board.timeouts()), grouped(board.overruns()), grouped(board.rejoins()),
               board.cause()});
  }
  std::string text = unlisted == boards.size() ? "" : table.str();
  if (unlisted != 0) {
    text += fmt::format("{}{} without errors; --json lists each.\n", counted(unlisted, "board"),
                        simulated_mark(boards[0].simulated()));
  }
  return text;
}

}  // namespace pufstation::report
