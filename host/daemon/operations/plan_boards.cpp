#include "host/analysis/entropy/planner.hpp"
#include "host/daemon/entropy_messages.hpp"
#include "host/daemon/operation.hpp"

namespace pufstation::daemon {
namespace {

api::PlanBoardsResult plan_boards(const api::PlanBoardsRequest& request, Call& call) {
  const entropy::Source source{request.symbol_bits(), request.ones()};
  api::PlanBoardsResult result;
  result.set_symbol_bits(source.symbol_bits);
  result.set_bias(request.has_bias() ? request.bias() : source.symbol_bits / 100.0);
  result.set_ones(source.ones);
  result.set_true_bits(source.entropy());
  result.set_most_boards(entropy::kMostPlannedBoards);
  for (const entropy::Method method : methods_from(request.estimator())) {
    if (method == entropy::Method::kPmlKnown) continue;  // it calls nearly anything fair
    const entropy::Plan plan = entropy::plan_boards(method, source, result.bias(), call.progress);
    api::BoardPlan& message = *result.add_plans();
    message.set_estimator(std::string(name_of(method)));
    if (plan.boards_needed) message.set_boards_needed(*plan.boards_needed);
    for (const auto& [boards, estimate] : plan.points) {
      api::BoardPlanPoint& point = *message.add_points();
      point.set_boards(boards);
      if (estimate) point.set_bits(*estimate);
    }
  }
  return result;
}

const Operation kOperation(plan_boards);

}  // namespace
}  // namespace pufstation::daemon
