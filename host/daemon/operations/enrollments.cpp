#include <map>

#include "host/daemon/operation.hpp"
#include "host/enroll/revoke.hpp"
#include "host/store/enrollment_events.hpp"
#include "host/store/enrollment_pairs.hpp"
#include "proto/enrollment.pb.h"

namespace pufstation::daemon {
namespace {

using State = store::Enrollment::State;

void fill(const store::Enrollment& enrollment, const store::Scheme& scheme,
          api::EnrollmentRecord& record) {
  constexpr std::array kStateNames = {"active", "replaced", "revoked"};
  record.set_serial(enrollment.serial);
  record.set_simulated(enrollment.simulated);
  record.set_state(kStateNames.at(static_cast<std::size_t>(enrollment.state)));
  record.set_puf(scheme.settings.puf.description);
  record.set_image(scheme.image);
  if (scheme.settings.puf.taps > 0) record.set_delay(scheme.settings.delays.front());
  record.set_votes(scheme.settings.votes);
  record.set_enrolled_at(enrollment.created_at);
  record.set_ones(enrollment.figures.ones);
  record.set_voted_error(enrollment.figures.voted_error);
  const store::Conditions& conditions = enrollment.conditions;
  if (conditions.temperature) record.set_temperature(*conditions.temperature);
  if (conditions.voltage) record.set_voltage(*conditions.voltage);
  for (const std::string& tag : conditions.tags) record.add_tags(tag);
}

api::EnrollmentsResult list(const api::EnrollmentsRequest& request, Call& call) {
  store::Database database = call.read();
  const std::vector<store::Enrollment> enrollments = store::list_enrollments(database);
  std::map<std::int64_t, store::Scheme> schemes;
  for (const store::Scheme& scheme : store::list_schemes(database)) schemes[scheme.id()] = scheme;
  api::EnrollmentsResult result;
  for (const store::Enrollment& enrollment : enrollments) {
    if (enrollment.state == State::kReplaced && !request.all()) continue;
    api::EnrollmentRecord& record = *result.add_enrollments();
    fill(enrollment, schemes.at(enrollment.scheme_id), record);
    if (enrollment.state == State::kActive)
      record.set_challenges_left(store::pairs_left(database, enrollment.id));
  }
  return result;
}

api::RevokeResult revoke(const api::RevokeRequest& request, Call& call) {
  if (!std::filesystem::exists(call.database_path)) {
    throw BadInput("there is no database at {}; check --db", call.database_path.string());
  }
  store::Database database = call.write();
  const std::vector<std::string> serials(request.serial().begin(), request.serial().end());
  api::RevokeResult result;
  for (const store::Enrollment& enrollment : enroll::revoke(database, serials, request.reason())) {
    api::RevokeResult::Board& board = *result.add_revoked();
    board.set_serial(enrollment.serial);
    board.set_simulated(enrollment.simulated);
  }
  return result;
}

api::HistoryResult history(const api::HistoryRequest& request, Call& call) {
  store::Database database = call.read();
  const auto events = store::list_events(database, request.serial(), request.last() + 1);
  api::HistoryResult result;
  result.set_has_earlier(events.size() > request.last());
  for (const store::EnrollmentEvent& event :
       std::span(events).subspan(result.has_earlier() ? 1 : 0)) {
    api::HistoryResult::Event& line = *result.add_events();
    line.set_at(event.at);
    line.set_serial(event.serial);
    if (event.simulated) line.set_simulated(*event.simulated);
    line.set_action(event.action);
    line.set_outcome(event.outcome);
    line.set_detail(event.detail);
    if (event.challenges) line.set_challenges(*event.challenges);
    if (event.distance) line.set_distance(*event.distance);
    if (event.threshold) line.set_threshold(*event.threshold);
  }
  return result;
}

const Operation kList(list);
const Operation kRevoke(revoke);
const Operation kHistory(history);

}  // namespace
}  // namespace pufstation::daemon
