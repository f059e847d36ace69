#include "host/enroll/identify.hpp"

#include <algorithm>

#include "host/enroll/register.hpp"
#include "host/enroll/survey.hpp"
#include "host/store/database.hpp"

namespace pufstation::enroll {
namespace {

using acquire::Rack;
using store::Enrollment;

// Looks boards up among the chips of one scheme.
class Search {
 public:
  Search(store::Database& database, const store::Scheme& scheme)
      : database_(database),
        known_(database, scheme),
        plan_(plan_identification(load_evidence(database, scheme), known_.signature_bits(),
                                  known_.size())) {}

  // An Arbiter chip answers as enrolled only under its own tuning. So the tuning of a board's
  // serial is tried first, and then every other.
  void look_up(Rack& rack, const std::vector<Identification*>& boards) {
    std::vector<Tuning> own(rack.size());
    std::vector<bool> wanted(rack.size());
    for (std::size_t board = 0; board < rack.size(); ++board) {
      Identification& found = *boards[board];
      wanted[board] =
          found.note_state(rack, board) && can_answer(*rack.identity(board), known_.scheme());
      if (!wanted[board]) continue;
      if (!found.distance) found.plan = plan_;
      const auto enrollment = store::current_enrollment(database_, found.serial, *found.simulated);
      if (enrollment && enrollment->scheme_id == known_.scheme().id())
        own[board] = enrollment->tuning;
    }
    try_tunings(rack, boards, own, wanted);
    for (const Tuning& tuning : known_.tunings()) {
      std::vector<bool> left = wanted;
      for (std::size_t board = 0; board < rack.size(); ++board) {
        left[board] = wanted[board] && !boards[board]->match && own[board] != tuning;
      }
      try_tunings(rack, boards, std::vector(rack.size(), tuning), left);
    }
  }

 private:
  void try_tunings(Rack& rack, const std::vector<Identification*>& boards,
                   const std::vector<Tuning>& tunings, const std::vector<bool>& wanted) {
    if (std::ranges::count(wanted, true) == 0) return;
    const Settings& settings = known_.scheme().settings;
    std::vector<BitMatrix> challenges(rack.size(), signature_challenges(settings.puf));
    for (std::size_t board = 0; board < rack.size(); ++board) {
      if (!wanted[board]) challenges[board] = {};
    }
    const auto measured = rack.measure(settings, challenges, tunings);
    for (std::size_t board = 0; board < rack.size(); ++board) {
      if (!boards[board]->note_state(rack, board) || !wanted[board]) continue;
      name(*boards[board], measured[board].per_delay.front().rounds.front().bytes());
    }
  }

  // The nearest active enrollment, or failing that the nearest revoked one.
  void name(Identification& board, ByteSpan signature) {
    for (const Sighting& sighting : known_.within(signature, plan_.threshold())) {
      const Enrollment chip = *store::find_enrollment(database_, sighting.enrollment_id);
      const bool is_active = chip.state == Enrollment::State::kActive;
      if (!is_active && board.distance) continue;
      board.distance = sighting.distance;
      board.plan = plan_;
      if (!is_active) {
        board.reason = fmt::format("it is the chip that was enrolled as {}", chip.serial);
        continue;
      }
      board.match = chip.serial;
      if (chip.serial == board.serial) return board.decide("as labelled");
      return board.decide("relabelled", fmt::format("it is the chip enrolled as {}", chip.serial));
    }
  }

  store::Database& database_;
  Register known_;
  Plan plan_;
};

void conclude(std::vector<Identification>& boards) {
  std::unordered_map<std::string, std::string> matches;
  for (const Identification& board : boards) matches[board.serial] = board.match.value_or("");
  for (Identification& board : boards) {
    if (board.match && board.match != board.serial && matches[*board.match] == board.serial) {
      board.decide("swapped", fmt::format("it and {} carry each other's serial", *board.match));
    } else if (board.is_decided()) {
      continue;
    } else if (board.distance) {
      board.decide("revoked", board.reason);
    } else if (board.plan) {
      board.decide("unknown", "it is none of the enrolled chips");
    } else {
      board.decide("other image",
                   "no chip like it is enrolled with its image, so it needs enrolling again");
    }
  }
}

}  // namespace

std::vector<Identification> identify(Workbench& bench) {
  const std::vector<store::Scheme> schemes = require_schemes(bench);
  store::Database database = store::open_database(bench.database, store::Access::kWrite);
  bench.progress.begin("identifying", 0);
  std::vector<Identification> boards;
  for (const store::Scheme& scheme : schemes) {
    std::optional<Search> search;
    for_each_tray(bench, scheme.settings.puf, boards,
                  [&](Rack& rack, const std::vector<Identification*>& tray) {
                    if (!search) search.emplace(database, scheme);
                    search->look_up(rack, tray);
                  });
  }
  conclude(boards);

  store::Transaction transaction(database);
  for (const Identification& board : boards) {
    store::EnrollmentEvent event = board.event("identify");
    event.distance = board.distance;
    if (board.plan) event.threshold = board.plan->threshold();
    store::record_event(database, event);
  }
  transaction.commit();
  return boards;
}

}  // namespace pufstation::enroll
