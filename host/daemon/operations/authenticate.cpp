#include "host/enroll/authenticate.hpp"

#include <charconv>
#include <cmath>
#include <map>

#include "host/base/text.hpp"
#include "host/base/wording.hpp"
#include "host/daemon/enrollment_choice.hpp"
#include "host/daemon/operation.hpp"
#include "proto/enrollment.pb.h"

namespace pufstation::daemon {
namespace {

constexpr std::uint64_t kFewAttempts = 5;

double parse_rate(std::string_view text, std::string_view flag) {
  const bool is_power = text.starts_with("2^");
  const std::string_view number = text.substr(is_power ? 2 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(number.begin(), number.end(), value);
  const double rate = is_power ? std::exp2(value) : value;
  if (error == std::errc() && end == number.end() && rate >= 0x1p-512 && rate <= 0.5) return rate;
  throw BadInput("{} takes a rate from 2^-512 to 0.5, such as 2^-64 or 1e-6, not '{}'", flag,
                 printable(text));
}

enroll::Targets targets_of(const api::ErrorRates& rates) {
  return {parse_rate(rates.false_accept(), "--false-accept"),
          parse_rate(rates.false_reject(), "--false-reject"), rates.drift()};
}

void fill(const enroll::Spread& spread, api::DistanceSpread& message) {
  message.set_mean(spread.mean);
  message.set_clustering(spread.clustering);
  message.set_correlation(spread.correlation);
}

void add_model(const store::Scheme& scheme, const enroll::Evidence& evidence,
               api::AuthenticateResult& result) {
  const PufSpec& puf = scheme.settings.puf;
  api::ImpostorModel& model = *result.add_impostors();
  model.set_puf(puf.description);
  model.set_image(scheme.image);
  if (puf.taps > 0) model.set_delay(scheme.settings.delays.front());
  model.set_chips(evidence.chips);
  model.set_conservative(!evidence.is_measured());
  fill(evidence.other_chip, *model.mutable_other_chip());
  fill(evidence.fleet_guess, *model.mutable_fleet_guess());
  if (!evidence.is_measured()) {
    result.add_cautions(
        fmt::format("{}: the rates rest on conservative assumed figures, because measuring them "
                    "takes {} chips and this fleet has {}.",
                    puf.description, enroll::kChipsForMeasuredFigures, evidence.chips));
  }
  if (puf.response_bits == 1) {
    result.add_cautions(
        fmt::format("{}: the rates do not cover a trained model, which can learn such a PUF from "
                    "pairs that it has seen.",
                    puf.description));
  }
}

void fill(const enroll::Attempt& attempt, api::AuthenticateResult::Board& board) {
  copy_finding(attempt, board);
  board.set_accepted(attempt.accepted());
  board.set_challenges_used(attempt.challenges_used);
  board.set_challenges_added(attempt.challenges_added);
  if (attempt.distance) board.set_distance(*attempt.distance);
  if (attempt.challenges_left) board.set_challenges_left(*attempt.challenges_left);
  if (!attempt.plan) return;
  board.set_false_accept_rate(attempt.plan->false_accept);
  board.set_false_reject_rate(attempt.plan->false_reject);
  if (!attempt.plan->meets_targets) return;
  board.set_threshold(attempt.plan->threshold());
  board.set_attempts_left(board.challenges_left() / attempt.plan->challenges);
}

void warn_of_few_challenges(const api::AuthenticateResult& result, Call& call) {
  std::map<std::uint64_t, std::vector<std::string>> by_attempts_left;
  for (const api::AuthenticateResult::Board& board : result.per_board()) {
    if (board.challenges_used() > 0 && board.attempts_left() <= kFewAttempts) {
      by_attempts_left[board.attempts_left()].push_back(board.serial());
    }
  }
  for (const auto& [attempts, serials] : by_attempts_left) {
    call.warn(
        attempts == 0
            ? fmt::format("too few challenges are left for {} to make another attempt or a top-up; "
                          "run 'enroll --replace' with more --challenges",
                          list_some(serials))
            : fmt::format(
                  "few challenges are left for {}, enough for {}; run 'top-up', which takes one",
                  list_some(serials), counted(attempts, "attempt")));
  }
}

api::AuthenticateResult carry_out(const api::BoardChoice& boards,
                                  const enroll::AuthenticateOrder& order, Call& call) {
  enroll::Workbench bench = open_workbench(boards, call);
  const enroll::AuthenticateOutcome outcome = enroll::authenticate(bench, order);
  api::AuthenticateResult result;
  result.set_false_accept_target(order.targets.false_accept);
  result.set_false_reject_target(order.targets.false_reject);
  result.set_drift(order.targets.drift);
  result.set_model(
      "beta-binomial distances, against another chip of the design, a guess from fleet-wide bias, "
      "or a constant answer");
  for (const auto& [scheme, evidence] : outcome.schemes) add_model(scheme, evidence, result);

  std::vector<const enroll::Finding*> failed;
  for (const enroll::Attempt& attempt : outcome.boards) {
    fill(attempt, *result.add_per_board());
    result.set_boards_accepted(result.boards_accepted() + (attempt.accepted() ? 1 : 0));
    if (order.top_up ? attempt.challenges_added == 0 : !attempt.accepted())
      failed.push_back(&attempt);
  }
  sum_up_boards(result);
  warn_of_few_challenges(result, call);
  fail_for(failed, outcome.boards.size(), order.top_up ? "topped up" : "accepted", call);
  return result;
}

api::AuthenticateResult authenticate(const api::AuthenticateRequest& request, Call& call) {
  return carry_out(request.boards(), {targets_of(request.rates())}, call);
}

api::AuthenticateResult top_up(const api::TopUpRequest& request, Call& call) {
  const std::size_t pairs = choose_pair_count(request.has_challenges(), request.challenges());
  enroll::AuthenticateOrder order{targets_of(request.rates()), pairs};
  if (request.boards().has_temperature()) order.temperature = request.boards().temperature();
  return carry_out(request.boards(), order, call);
}

const Operation kAuthenticate(authenticate);
const Operation kTopUp(top_up);

}  // namespace
}  // namespace pufstation::daemon
