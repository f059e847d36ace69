#include "host/enroll/identify.hpp"

#include "host/daemon/enrollment_choice.hpp"
#include "host/daemon/operation.hpp"
#include "proto/enrollment.pb.h"

namespace pufstation::daemon {
namespace {

api::IdentifyResult handle(const api::IdentifyRequest& request, Call& call) {
  enroll::Workbench bench = open_workbench(request.boards(), call);
  const std::vector<enroll::Identification> boards = enroll::identify(bench);
  api::IdentifyResult result;
  std::vector<const enroll::Finding*> failed;
  double doubt = 0;
  for (const enroll::Identification& found : boards) {
    api::IdentifyResult::Board& board = *result.add_per_board();
    copy_finding(found, board);
    if (found.verdict == enroll::kNoAnswer || found.verdict == enroll::kCannotTell)
      failed.push_back(&found);
    if (found.distance) board.set_distance(*found.distance);
    if (found.plan) {
      board.set_threshold(found.plan->threshold());
      board.set_false_match_rate(found.plan->false_accept);
    }
    if (!found.match) continue;
    board.set_match(*found.match);
    result.set_boards_matched(result.boards_matched() + 1);
    if (found.match != found.serial) result.set_boards_mislabelled(result.boards_mislabelled() + 1);
    if (!found.plan->meets_targets) doubt = std::max(doubt, found.plan->false_accept);
  }
  sum_up_boards(result);
  if (doubt > 0) {
    call.warn(
        fmt::format("these chips are so alike that an unknown one may get a match, with a chance "
                    "of up to {:.2g}",
                    doubt));
  }
  fail_for(failed, boards.size(), "identified", call);
  return result;
}

const Operation kOperation(handle);

}  // namespace
}  // namespace pufstation::daemon
