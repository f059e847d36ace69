#include "host/enroll/identify.hpp"

#include <algorithm>

#include "host/enroll/register.hpp"
#include "host/store/database.hpp"

namespace pufstation::enroll {
namespace {

using acquire::Rack;
using store::Enrollment;

// Where an unknown chip would match more often than this, a match names nobody.
constexpr double kMostFalseMatchRate = 1e-3;

// Looks boards up among the chips of one scheme.
class Search {
 public:
  Search(store::Database& database, const store::Scheme& scheme)
      : database_(database),
        known_(database, scheme),
        plan_(plan_identification(load_evidence(database, scheme), known_.signature_bits(),
                                  known_.size())) {}

  void look_up(Rack& rack, const std::vector<Identification*>& boards) {
    std::vector<bool> wanted(rack.size());
    for (std::size_t board = 0; board < rack.size(); ++board) {
      if (!boards[board]->note_state(rack, board)) continue;
      wanted[board] = can_answer(*rack.identity(board), known_.scheme());
      if (!wanted[board]) boards[board]->was_reloaded |= is_enrolled_here(*boards[board]);
    }
    const auto sightings = known_.recognise(rack, wanted, plan_.threshold());
    for (std::size_t board = 0; board < rack.size(); ++board) {
      if (boards[board]->note_state(rack, board) && wanted[board])
        name(*boards[board], sightings[board]);
    }
  }

 private:
  bool is_enrolled_here(const Identification& board) {
    const auto own = store::current_enrollment(database_, board.serial, *board.simulated);
    return own && own->state == Enrollment::State::kActive &&
           own->scheme_id == known_.scheme().id();
  }

  // The nearest active enrollment, or failing that the nearest revoked one.
  void name(Identification& board, const std::vector<Sighting>& sightings) {
    if (!board.distance && !board.is_in_doubt) board.plan = plan_;
    if (plan_.false_accept > kMostFalseMatchRate) {
      board.is_in_doubt |= !sightings.empty();
      return;
    }
    for (const Sighting& sighting : sightings) {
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
    } else if (board.is_in_doubt) {
      board.decide(kCannotTell,
                   fmt::format("it is near an enrolled chip, but any other would be too, with a "
                               "chance of {:.2g}; enroll at another delay or with another PUF",
                               board.plan->false_accept));
    } else if (board.plan && !board.was_reloaded) {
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
