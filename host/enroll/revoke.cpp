#include "host/enroll/revoke.hpp"

#include "host/base/error.hpp"
#include "host/store/enrollment_events.hpp"

namespace pufstation::enroll {

std::vector<store::Enrollment> revoke(store::Database& database,
                                      std::span<const std::string> serials,
                                      const std::string& reason) {
  using State = store::Enrollment::State;
  std::vector<store::Enrollment> revoked;
  store::Transaction transaction(database);
  std::vector<store::Enrollment> enrollments = store::list_enrollments(database);
  const auto record = [&](const store::Enrollment& ended, const char* outcome) {
    store::record_event(database, {.serial = ended.serial,
                                   .simulated = ended.simulated,
                                   .action = store::kRevokeAction,
                                   .outcome = outcome,
                                   .detail = reason,
                                   .revoked_id = ended.id});
  };
  for (const std::string& serial : serials) {
    bool is_known = false;
    for (const bool simulated : {false, true}) {
      const auto named = store::current_enrollment(database, serial, simulated);
      is_known |= named.has_value();
      if (!named) continue;
      // Another station may have enrolled the board since, and must hear of this.
      if (named->state == State::kRevoked) {
        record(*named, "revoked again");
        continue;
      }
      // Merged stations may have enrolled one chip under two names.
      for (store::Enrollment& same : enrollments) {
        if (same.state != State::kActive || !store::is_same_board(*named, same)) continue;
        revoked.push_back(same);
        same.state = State::kRevoked;
        store::raise_state(database, same.id, same.state);
        record(same, "revoked");
      }
    }
    if (!is_known) {
      throw BadInput("no board '{}' is enrolled; 'pufstation enrollments' lists them", serial);
    }
  }
  transaction.commit();
  return revoked;
}

}  // namespace pufstation::enroll
