#pragma once

#include "host/store/sqlite.hpp"

namespace pufstation::store {

inline constexpr const char* kRevokeAction = "revoke";

// One line of the record. It never holds a challenge or a response.
struct EnrollmentEvent {
  std::string serial;
  std::optional<bool> simulated;
  std::string action;
  std::string outcome;
  std::string detail;
  std::optional<std::uint64_t> challenges;
  std::optional<double> distance;
  std::optional<double> threshold;
  std::string at;  // filled in when it is recorded
  std::optional<std::int64_t> revoked_id;
};

void record_event(Database& database, const EnrollmentEvent& event);
// The latest `most` events of one board, or of all if `serial` is empty; oldest first.
std::vector<EnrollmentEvent> list_events(Database& database, std::string_view serial,
                                         std::size_t most);

}  // namespace pufstation::store
