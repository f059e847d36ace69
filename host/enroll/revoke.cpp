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
  for (const std::string& serial : serials) {
    bool is_known = false;
    for (const bool simulated : {false, true}) {
      const auto enrollment = store::current_enrollment(database, serial, simulated);
      is_known |= enrollment.has_value();
      if (!enrollment || enrollment->state == State::kRevoked) continue;
      store::raise_state(database, enrollment->id, State::kRevoked);
      store::record_event(database, {serial, simulated, store::kRevokeAction, "revoked", reason});
      revoked.push_back(*enrollment);
    }
    if (!is_known) {
      throw BadInput("no board '{}' is enrolled; 'pufstation enrollments' lists them", serial);
    }
  }
  transaction.commit();
  return revoked;
}

}  // namespace pufstation::enroll
