#include "host/store/enrollment_events.hpp"

#include <algorithm>

#include "host/store/enrollments.hpp"

namespace pufstation::store {

void record_event(Database& database, const EnrollmentEvent& event) {
  database.execute("INSERT INTO enrollment_events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                   random_id(), now_utc(), event.serial, event.simulated, event.action,
                   event.outcome, event.detail, event.challenges, event.distance, event.threshold,
                   event.revoked_id);
}

std::vector<EnrollmentEvent> list_events(Database& database, std::string_view serial,
                                         std::size_t most) {
  Statement rows = database.query(
      "SELECT serial, simulated, action, outcome, detail, challenges, distance, threshold, at "
      "FROM enrollment_events WHERE ?1 IN ('', serial) ORDER BY at DESC, rowid DESC LIMIT ?2",
      serial, most);
  std::vector<EnrollmentEvent> events;
  while (rows.step()) {
    EnrollmentEvent& event = events.emplace_back();
    rows.read(event.serial, event.simulated, event.action, event.outcome, event.detail,
              event.challenges, event.distance, event.threshold, event.at);
  }
  std::ranges::reverse(events);
  return events;
}

}  // namespace pufstation::store
