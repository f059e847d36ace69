#include "proto/runs.pb.h"

#include <algorithm>

#include "host/base/text.hpp"
#include "host/report/text/jobs.hpp"
#include "host/report/text/phrases.hpp"
#include "host/report/text/table.hpp"
#include "host/report/text/view.hpp"

namespace pufstation::report {
namespace {

std::string delays_of(const api::RunSummary& run) {
  const std::string delays = format_numbers({run.delays().begin(), run.delays().end()});
  return delays == "0" ? "-" : delays;
}

std::string runs_table(const google::protobuf::RepeatedPtrField<api::RunSummary>& runs) {
  Table table({"Run", "Origin", "PUF", ">Boards", ">Challenges", "Delays", ">Readouts", "State"});
  for (const api::RunSummary& run : runs) {
    table.add({run.name(), run.origin(), run.puf().empty() ? "-" : run.puf(), grouped(run.boards()),
               grouped(run.challenges()), delays_of(run), grouped(run.readouts()),
               run.complete() ? "complete" : "incomplete"});
  }
  return table.str();
}

std::string render_runs(const api::RunsResult& result) {
  if (result.runs().empty())
    return "No runs to list; 'pufstation collect' or 'import' makes one.\n";
  return runs_table(result.runs());
}

std::string render_collect(const api::CollectResult& result) {
  const api::RunSummary& run = result.summary();
  std::string text = fmt::format(
      "Run {} ({}): {}\n{}, {}, {} of {}{}\n{} taken in {}; the run holds {} and is {}.\n",
      run.name(), run.origin(), run.puf(), counted(run.boards(), "board"),
      counted(run.challenges(), "challenge"), counted(run.rounds(), "round"),
      counted(run.votes(), "vote"), delays_of(run) == "-" ? "" : ", delay " + delays_of(run),
      counted(result.readouts_taken(), "readout"), duration(result.seconds()),
      grouped(run.readouts()), run.complete() ? "complete" : "incomplete");
  if (std::any_of(result.per_board().begin(), result.per_board().end(), has_trouble)) {
    text += board_states(result.per_board());
  }
  return text;
}

std::string render_pufs(const api::PufsResult& result) {
  Table table({"--puf", ">--bits", "Other flags", "What it is"});
  for (const api::PufsResult::Puf& puf : result.pufs()) {
    table.add({puf.name(), std::to_string(puf.default_bits()), puf.flags(), puf.summary()});
  }
  return table.str();
}

std::string render_delete(const api::DeleteResult& result) {
  return fmt::format(
      "Deleted {}run {} ({}) and its {}.\n",
      result.has_board() ? fmt::format("board {} of ", result.board()) : "", result.run().name(),
      result.run().origin(),
      result.has_readouts_deleted() ? counted(result.readouts_deleted(), "readout") : "readouts");
}

std::string render_rename(const api::RenameResult& result) {
  return fmt::format("Run {} is now {}.\n", result.old_name(), result.name());
}

std::string render_check(const api::CheckResult& result) {
  std::string text =
      fmt::format("Checked {} in {}: {} damaged.\n", counted(result.blocks(), "block"),
                  counted(result.runs(), "run"),
                  result.damaged().empty() ? "none" : grouped(result.damaged_size()));
  Table table({"Run", "Board", ">Delay", "Challenges", ""});
  for (const api::CheckResult::Damage& damage : result.damaged()) {
    table.add({damage.run(), damage.has_serial() ? damage.serial() : "(the challenges)",
               damage.delay() == 0 ? "-" : std::to_string(damage.delay()),
               fmt::format("{}-{}", damage.first_challenge(),
                           damage.first_challenge() + damage.challenges() - 1),
               damage.dropped() ? "dropped" : ""});
  }
  if (!result.damaged().empty()) text += table.str();
  for (const std::string& serial : result.damaged_enrollments()) {
    text += fmt::format("The enrolled pairs of {} are damaged.\n", serial);
  }
  for (const std::string& error : result.file_errors()) text += error + "\n";
  return text;
}

std::string render_merge(const api::MergeResult& result) {
  return fmt::format("Added {}, {}, {} and {}.\n{}", counted(result.runs_added(), "run"),
                     counted(result.boards_added(), "board"),
                     counted(result.readouts_added(), "readout"),
                     counted(result.enrollments_added(), "enrollment"),
                     result.runs().empty() ? "" : runs_table(result.runs()));
}

const TextView kRuns(render_runs);
const TextView kCollect(render_collect);
const TextView kPufs(render_pufs);
const TextView kDelete(render_delete);
const TextView kRename(render_rename);
const TextView kCheck(render_check);
const TextView kMerge(render_merge);

}  // namespace
}  // namespace pufstation::report
