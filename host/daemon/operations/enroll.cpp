#include "host/enroll/enroll.hpp"

#include "host/daemon/enrollment_choice.hpp"
#include "host/daemon/operation.hpp"
#include "host/daemon/puf_choice.hpp"
#include "host/enroll/secret_challenges.hpp"
#include "proto/enrollment.pb.h"

namespace pufstation::daemon {
namespace {

enroll::EnrollOrder order_of(const api::EnrollRequest& request) {
  enroll::EnrollOrder order;
  const PufSpec& puf = order.settings.puf = choose_puf(request.puf());
  order.settings.votes = request.votes();
  order.settings.settle_cycles = request.settle_cycles();
  order.settings.delays =
      request.has_delays() ? choose_delays(request.delays(), puf) : std::vector{puf.default_delay};
  order.use_best_delay = !request.has_delays();
  order.pairs = choose_pair_count(request.has_challenges(), request.challenges());
  const api::ScreeningLimits& limits = request.limits();
  order.limits = {limits.max_bias(), limits.max_voted_error(), limits.max_stuck_bits(),
                  limits.duplicate_distance()};
  order.conditions.tags.assign(request.labels().tag().begin(), request.labels().tag().end());
  order.replace = request.replace();
  if (order.settings.delays.size() > 1) {
    throw BadInput(
        "boards are enrolled at one delay; give --delays one tap, or let 'tune-delay' choose");
  }
  if (request.boards().has_temperature())
    order.conditions.temperature = request.boards().temperature();
  if (request.labels().has_voltage()) order.conditions.voltage = request.labels().voltage();
  return order;
}

void add_boards(const std::vector<enroll::EnrollFinding>& findings, api::EnrollResult& result,
                Call& call) {
  std::map<std::string, std::uint32_t> verdicts;
  std::vector<const enroll::Finding*> refused;
  for (const enroll::EnrollFinding& finding : findings) {
    api::EnrollResult::Board& board = *result.add_per_board();
    copy_finding(finding, board);
    board.set_enrolled(finding.enrolled);
    if (finding.screening) {
      board.set_ones(finding.screening->figures.ones);
      board.set_voted_error(finding.screening->figures.voted_error);
      board.set_stuck_bits(finding.screening->stuck_bits);
    }
    finding.enrolled ? board.set_challenges_left(finding.challenges_left)
                     : refused.push_back(&finding);
    ++verdicts[finding.verdict];
  }
  for (const auto& [verdict, boards] : verdicts) {
    api::EnrollResult::VerdictCount& count = *result.add_verdicts();
    count.set_verdict(verdict);
    count.set_boards(boards);
  }
  sum_up_boards(result);
  result.set_boards_enrolled(findings.size() - refused.size());
  result.set_yield(static_cast<double>(result.boards_enrolled()) / result.boards());
  fail_for(refused, findings.size(), "enrolled", call);
}

void add_outlook(const enroll::Plan& plan, api::EnrollResult& result, Call& call) {
  if (!plan.meets_targets) {
    return call.warn(
        fmt::format("'authenticate' will refuse some boards at the default rates, as another chip "
                    "would pass for one with a chance of {:.2g}; use another PUF or delay",
                    plan.false_accept));
  }
  result.set_challenges_per_attempt(plan.challenges);
  if (result.challenges() < plan.challenges) {
    call.warn(fmt::format(
        "one authentication at the default rates takes up to {} challenges, and a board has {}",
        plan.challenges, result.challenges()));
  }
}

api::EnrollResult handle(const api::EnrollRequest& request, Call& call) {
  enroll::Workbench bench = open_workbench(request.boards(), call);
  const enroll::EnrollOutcome outcome = enroll::enroll(bench, order_of(request));
  const Settings& settings = outcome.scheme.settings;
  api::EnrollResult result;
  result.set_puf(settings.puf.description);
  result.set_image(outcome.scheme.image);
  if (settings.puf.taps > 0) result.set_delay(settings.delays.front());
  result.set_votes(settings.votes);
  result.set_challenges(outcome.pairs);
  result.set_min_distance(
      enroll::challenge_spacing(settings.puf.challenge_bits,
                                enroll::reserved_challenges(settings.puf).rows(), outcome.pairs));
  add_boards(outcome.boards, result, call);
  if (outcome.plan) add_outlook(*outcome.plan, result, call);
  return result;
}

const Operation kOperation(handle);

}  // namespace
}  // namespace pufstation::daemon
