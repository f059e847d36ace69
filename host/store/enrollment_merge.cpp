#include "host/store/enrollment_merge.hpp"

#include <set>

#include "host/base/error.hpp"
#include "host/store/enrollment_events.hpp"
#include "host/store/enrollment_pairs.hpp"

namespace pufstation::store {
namespace {

using State = Enrollment::State;

bool is_active_in(Database& database, std::int64_t enrollment_id) {
  const auto enrollment = find_enrollment(database, enrollment_id);
  return enrollment && enrollment->state == State::kActive;
}

// A revocation is of a board. So it also ends an enrollment that `unaware` made without knowing of
// it, though not one that was deliberately made after it.
void find_revoked_unawares(Database& aware, Database& unaware, std::set<std::int64_t>& revoked) {
  Statement rows =
      aware.query("SELECT id, serial, simulated FROM enrollment_events WHERE action = ?",
                  std::string_view(kRevokeAction));
  while (rows.step()) {
    if (unaware.integer("SELECT 1 FROM enrollment_events WHERE id = ?", rows.integer(0)) != 0)
      continue;
    const auto enrollment = current_enrollment(unaware, rows.text(1), rows.integer(2) != 0);
    if (enrollment && !is_active_in(aware, enrollment->id)) revoked.insert(enrollment->id);
  }
}

// Of two active enrollments of one chip under one serial, the later stays.
void settle_rivalry(Database& target, Enrollment& theirs, const Database& source) {
  const auto ours = current_enrollment(target, theirs.serial, theirs.simulated);
  if (!ours || ours->state != State::kActive) return;
  if (ours->scheme_id != theirs.scheme_id || ours->signature.size() != theirs.signature.size() ||
      hamming_distance(ours->signature, theirs.signature) >
          kSameChipDistance * 8 * ours->signature.size()) {
    throw BadInput(
        "{} has another chip, image or PUF enrolled as {}; nothing was merged, so revoke that "
        "serial in one database, merge, and enroll it again",
        source.path().string(), theirs.serial);
  }
  if (std::tie(ours->created_at, ours->id) < std::tie(theirs.created_at, theirs.id)) {
    raise_state(target, ours->id, State::kReplaced);
  } else {
    theirs.state = State::kReplaced;
  }
}

void copy_events(Database& target, Database& source) {
  Statement insert(target.handle(),
                   "INSERT OR IGNORE INTO enrollment_events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  Statement rows = source.query("SELECT * FROM enrollment_events ORDER BY rowid");
  while (rows.step()) {
    std::int64_t id = 0;
    EnrollmentEvent event;
    rows.read(id, event.at, event.serial, event.simulated, event.action, event.outcome,
              event.detail, event.challenges, event.distance, event.threshold);
    insert
        .bind(id, event.at, event.serial, event.simulated, event.action, event.outcome,
              event.detail, event.challenges, event.distance, event.threshold)
        .step();
  }
}

}  // namespace

std::size_t merge_enrollments(Database& target, Database& source) {
  std::set<std::int64_t> revoked;
  find_revoked_unawares(target, source, revoked);
  find_revoked_unawares(source, target, revoked);
  for (const std::int64_t id : revoked) raise_state(target, id, State::kRevoked);

  std::vector<Enrollment> theirs = list_enrollments(source);
  for (const Enrollment& enrollment : theirs) raise_state(target, enrollment.id, enrollment.state);
  std::erase_if(theirs,
                [&](const Enrollment& one) { return find_enrollment(target, one.id).has_value(); });
  for (const Scheme& scheme : list_schemes(source)) save_scheme(target, scheme);
  for (Enrollment& enrollment : theirs) {
    if (revoked.contains(enrollment.id)) enrollment.state = State::kRevoked;
    if (enrollment.state == State::kActive) settle_rivalry(target, enrollment, source);
    add_enrollment(target, enrollment);
  }
  for_each_survey(source, [&](std::int64_t id, std::int64_t scheme_id, ByteSpan responses) {
    save_survey(target, id, scheme_id, responses);
  });
  merge_pairs(target, source);
  copy_events(target, source);
  return theirs.size();
}

}  // namespace pufstation::store
