#include "host/store/enrollment_merge.hpp"

#include <algorithm>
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

// The enrollments that `aware` has revoked, by events that `unaware` lacks.
std::vector<Enrollment> news_of_revocations(Database& aware, Database& unaware) {
  std::vector<Enrollment> news;
  Statement rows =
      aware.query("SELECT id, revoked_id FROM enrollment_events WHERE revoked_id IS NOT NULL");
  while (rows.step()) {
    if (unaware.integer("SELECT 1 FROM enrollment_events WHERE id = ?", rows.integer(0)) != 0)
      continue;
    if (const auto ended = find_enrollment(aware, rows.integer(1))) news.push_back(*ended);
  }
  return news;
}

struct Revocations {
  std::set<std::int64_t> ids;
  std::vector<EnrollmentEvent> events;  // for serials that no revocation named; never news
};

// A revocation is of a board. So it also ends an enrollment that `unaware` made without knowing of
// it, under any name, though not one that was deliberately made after it.
void find_revoked_unawares(Database& aware, Database& unaware, Database& target,
                           Revocations& revoked) {
  const std::vector<Enrollment> news = news_of_revocations(aware, unaware);
  if (news.empty()) return;
  for (const Enrollment& other : list_enrollments(unaware)) {
    if (other.state != State::kActive) continue;
    const auto cause = std::ranges::find_if(
        news, [&](const Enrollment& one) { return is_same_board(one, other); });
    if (cause == news.end() || is_active_in(aware, other.id)) continue;
    revoked.ids.insert(other.id);
    const auto held = find_enrollment(target, other.id);
    if (cause->serial == other.serial || (held && held->state == State::kRevoked)) continue;
    revoked.events.push_back({other.serial, other.simulated, kRevokeAction, "revoked",
                              "its chip was revoked as " + cause->serial});
  }
}

// Of two active enrollments of one chip under one serial, the later stays.
void settle_rivalry(Database& target, Enrollment& theirs, const Database& source) {
  const auto ours = current_enrollment(target, theirs.serial, theirs.simulated);
  if (!ours || ours->state != State::kActive) return;
  const bool is_one_image =
      target.integer("SELECT count(DISTINCT image) FROM enrollment_schemes WHERE id IN (?, ?)",
                     ours->scheme_id, theirs.scheme_id) == 1;
  if (!is_one_image || !are_within(ours->signature, theirs.signature, kSameChipDistance)) {
    throw BadInput(
        "{} has another chip, image, PUF, delay or calibration enrolled as {}; nothing was merged, "
        "so revoke "
        "that serial in one database, merge, and enroll it again",
        source.path().string(), theirs.serial);
  }
  if (std::tie(ours->created_at, ours->id) < std::tie(theirs.created_at, theirs.id)) {
    raise_state(target, ours->id, State::kReplaced);
  } else {
    theirs.state = State::kReplaced;
  }
}

void find_twins(std::span<const Enrollment> ours, std::span<const Enrollment> theirs,
                EnrollmentTotals& totals) {
  for (const Enrollment& added : theirs) {
    if (added.state != State::kActive) continue;
    for (const Enrollment& held : ours) {
      if (held.state == State::kActive && held.serial != added.serial && is_same_board(held, added))
        totals.twins.emplace_back(held.serial, added.serial);
    }
  }
}

void copy_events(Database& target, Database& source) {
  Statement insert(
      target.handle(),
      "INSERT OR IGNORE INTO enrollment_events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  Statement rows = source.query("SELECT * FROM enrollment_events ORDER BY rowid");
  while (rows.step()) {
    std::int64_t id = 0;
    EnrollmentEvent event;
    rows.read(id, event.at, event.serial, event.simulated, event.action, event.outcome,
              event.detail, event.challenges, event.distance, event.threshold, event.revoked_id);
    insert
        .bind(id, event.at, event.serial, event.simulated, event.action, event.outcome,
              event.detail, event.challenges, event.distance, event.threshold, event.revoked_id)
        .step();
  }
}

}  // namespace

void merge_enrollments(Database& target, Database& source, EnrollmentTotals& totals) {
  Revocations revoked;
  find_revoked_unawares(target, source, target, revoked);
  find_revoked_unawares(source, target, target, revoked);
  for (const std::int64_t id : revoked.ids) raise_state(target, id, State::kRevoked);

  std::vector<Enrollment> theirs = list_enrollments(source);
  for (const Enrollment& enrollment : theirs) raise_state(target, enrollment.id, enrollment.state);
  std::erase_if(theirs,
                [&](const Enrollment& one) { return find_enrollment(target, one.id).has_value(); });
  const std::vector<Enrollment> earlier = list_enrollments(target);
  for (const Scheme& scheme : list_schemes(source)) save_scheme(target, scheme);
  for (Enrollment& enrollment : theirs) {
    if (revoked.ids.contains(enrollment.id)) enrollment.state = State::kRevoked;
    if (enrollment.state == State::kActive) settle_rivalry(target, enrollment, source);
    add_enrollment(target, enrollment);
  }
  for_each_survey(source, [&](std::int64_t id, std::int64_t scheme_id, ByteSpan responses) {
    save_survey(target, id, scheme_id, responses);
  });
  merge_pairs(target, source);
  copy_events(target, source);
  for (const EnrollmentEvent& event : revoked.events) record_event(target, event);
  totals.added += theirs.size();
  find_twins(earlier, theirs, totals);
}

}  // namespace pufstation::store
