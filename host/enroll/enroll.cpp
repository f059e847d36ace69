#include "host/enroll/enroll.hpp"

#include <algorithm>

#include "host/acquire/capability.hpp"
#include "host/acquire/tunings.hpp"
#include "host/base/random.hpp"
#include "host/enroll/register.hpp"
#include "host/enroll/secret_challenges.hpp"
#include "host/enroll/survey.hpp"
#include "host/store/calibrations.hpp"
#include "host/store/database.hpp"

namespace pufstation::enroll {
namespace {

using acquire::Rack;
using store::Enrollment;
using State = Enrollment::State;

constexpr std::uint32_t kRounds = 2;

// One board of the tray at hand.
struct Candidate {
  EnrollFinding& finding;
  std::optional<Enrollment> prior;  // of its serial
  std::vector<Sighting> sightings;  // of its chip, among those enrolled before this tray
  Tuning tuning;
  Readouts readouts;  // of the survey, then of its secret challenges
};

// Chips that differ by more than noise explains are two chips, however alike.
bool is_beyond_noise(double distance, const store::ChipFigures& figures) {
  return distance > 3 * figures.voted_error + 0.001;
}

// Says which settings of an enrollment are not those that were asked for; empty if none.
std::string kept_settings(const Settings& kept, const Settings& asked) {
  std::string text;
  if (kept.delays != asked.delays) text += fmt::format(" at delay {}", kept.delays.front());
  if (kept.votes != asked.votes) text += fmt::format(" with --votes {}", kept.votes);
  if (kept.settle_cycles != asked.settle_cycles)
    text += fmt::format(" with --settle-cycles {}", kept.settle_cycles);
  return text.empty() ? text : fmt::format("it is enrolled{}; --replace changes that", text);
}

class Enroller {
 public:
  Enroller(Workbench& bench, const EnrollOrder& order, const link::Identity& identity,
           std::size_t pairs)
      : bench_(bench),
        order_(order),
        pairs_(pairs),
        database_(store::open_database(bench.database, store::Access::kWrite)),
        only_issuer_(lock_issuing(bench.database)),
        scheme_{order.settings, identity.image_name(), identity.simulated},
        is_tunable_(identity.find(order.settings.puf.fabric)->tuning_range > 0) {
    if (order.use_best_delay) {
      scheme_.settings.delays = {store::default_delay(database_, scheme_.image, puf())};
    }
    registers_.emplace_back(database_, scheme_);
    for (const store::Scheme& scheme : store::list_schemes(database_)) {
      if (scheme.id() != scheme_.id() && can_answer(identity, scheme)) {
        registers_.emplace_back(database_, scheme);
      }
    }
  }

  const store::Scheme& scheme() const { return scheme_; }

  void enroll_tray(Rack& rack, std::vector<Candidate>& tray) {
    for (const Register& known : registers_) recognise(rack, tray, known);
    const auto [tuned, objections] = acquire::tune_rack(rack, database_, puf());
    std::vector<bool> wanted(tray.size());
    for (std::size_t board = 0; board < tray.size(); ++board) {
      if (tray[board].finding.note_state(rack, board)) consider_prior(tray[board]);
      if (objections.contains(board) && !tray[board].finding.is_decided()) {
        tray[board].finding.decide("needs calibrating", objections.at(board));
      }
      wanted[board] = !tray[board].finding.is_decided();
    }
    const std::vector<BitMatrix> secrets =
        draw_for_boards(database_, rack, wanted, puf(), pairs_, bench_.progress);
    measure(rack, tray, secrets, tuned);

    store::Transaction transaction(database_);
    Register of_this_tray(scheme_);
    for (std::size_t board = 0; board < tray.size(); ++board) {
      EnrollFinding& finding = tray[board].finding;
      finding.note_state(rack, board);
      if (!finding.is_decided()) judge(tray[board], secrets[board], of_this_tray);
      store::EnrollmentEvent event = finding.event("enroll");
      if (finding.enrolled) event.challenges = finding.challenges_left;
      store::record_event(database_, event);
    }
    transaction.commit();
  }

  std::optional<Plan> longest_plan(const std::vector<EnrollFinding>& boards) {
    Policy policy(load_evidence(database_, scheme_), puf().response_bits, {});
    std::optional<Plan> longest;
    for (const EnrollFinding& board : boards) {
      if (!board.enrolled || !board.screening) continue;
      const Plan& plan = policy.plan_for(board.screening->figures);
      if (!longest || plan.challenges > longest->challenges || !plan.meets_targets) longest = plan;
    }
    return longest;
  }

 private:
  const PufSpec& puf() const { return scheme_.settings.puf; }

  void recognise(Rack& rack, std::vector<Candidate>& tray, const Register& known) const {
    // However near two chips may be, a board must still be recognised as itself.
    const double reach = std::max(order_.limits.duplicate_distance, store::kDriftDistance);
    const auto sightings = known.recognise(rack, std::vector(tray.size(), true), reach);
    for (std::size_t board = 0; board < tray.size(); ++board) {
      std::ranges::copy(sightings[board], std::back_inserter(tray[board].sightings));
    }
  }

  // Without --replace, a serial that is known keeps what it has.
  void consider_prior(Candidate& candidate) {
    EnrollFinding& finding = candidate.finding;
    const std::optional<Enrollment>& prior = candidate.prior =
        store::current_enrollment(database_, finding.serial, scheme_.simulated);
    if (!prior || order_.replace) return;
    const auto same_puf = std::ranges::find_if(registers_, [&](const Register& known) {
      return known.scheme().id() == prior->scheme_id && known.scheme().settings.puf == puf();
    });
    if (prior->state == State::kRevoked) {
      finding.decide("revoked", "its enrollment was revoked; --replace enrolls it again");
    } else if (same_puf == registers_.end()) {
      finding.decide("serial taken",
                     "it is enrolled with another PUF or image; --replace enrolls it again");
    } else if (std::ranges::count(candidate.sightings, prior->id, &Sighting::enrollment_id) == 0) {
      finding.decide(
          "serial taken",
          "another chip is enrolled under its serial; see 'identify', or give --replace");
    } else {
      finding.decide("already enrolled",
                     kept_settings(same_puf->scheme().settings, scheme_.settings));
      finding.enrolled = true;
      finding.challenges_left = store::pairs_left(database_, prior->id);
    }
  }

  void measure(Rack& rack, std::vector<Candidate>& tray, const std::vector<BitMatrix>& secrets,
               const std::vector<Tuning>& tuned) {
    const BitMatrix survey = survey_challenges(puf());
    std::vector<BitMatrix> challenges(tray.size());
    for (std::size_t board = 0; board < tray.size(); ++board) {
      if (secrets[board].rows() == 0) {
        bench_.progress.record(kRounds * (survey.rows() + pairs_));
        continue;
      }
      challenges[board] = survey;
      for (std::size_t row = 0; row < pairs_; ++row)
        challenges[board].append(secrets[board].row(row));
    }
    Settings settings = scheme_.settings;
    settings.rounds = kRounds;
    auto measured = rack.measure(settings, challenges, tuned);
    for (std::size_t board = 0; board < tray.size(); ++board) {
      if (measured[board].per_delay.empty()) continue;
      tray[board].tuning = tuned[board];
      if (is_tunable_) tray[board].tuning.resize(puf().chains);
      tray[board].readouts = std::move(measured[board].per_delay.front());
    }
  }

  void judge(Candidate& candidate, const BitMatrix& secrets, Register& of_this_tray) {
    EnrollFinding& finding = candidate.finding;
    if (secrets.rows() == 0) {
      return finding.decide("used up",
                            "too few of this PUF's challenges are new to it; lower --challenges");
    }
    finding.screening = screen(candidate.readouts);
    if (const std::optional<Defect> defect = first_defect(*finding.screening, order_.limits)) {
      const std::string advice = puf().taps == 0
                                     ? ""
                                     : fmt::format("; delay {} may not suit it, see 'tune-delay'",
                                                   scheme_.settings.delays.front());
      return finding.decide(defect->kind, defect->reason + advice);
    }
    Responses survey = candidate.readouts.rounds.front();
    survey.reshape(survey_length(puf()), puf().response_bits);
    const Bytes signature = signature_of(survey, puf());
    std::ranges::copy(of_this_tray.within(signature, order_.limits.duplicate_distance),
                      std::back_inserter(candidate.sightings));
    if (refuse_duplicate(candidate, survey)) return;

    const std::int64_t id = admit(candidate, survey, secrets);
    of_this_tray.add(id, signature, candidate.tuning);
    registers_.front().add(id, signature, candidate.tuning);
  }

  std::int64_t look_alike_id(const std::string& serial) const {
    return static_cast<std::int64_t>(derive_seed(seed_from_text(serial), scheme_.id()));
  }

  bool refuse_duplicate(Candidate& candidate, const Responses& survey) {
    EnrollFinding& finding = candidate.finding;
    for (const Sighting& sighting : candidate.sightings) {
      if (sighting.distance > order_.limits.duplicate_distance) continue;
      const Enrollment twin = *store::find_enrollment(database_, sighting.enrollment_id);
      const bool is_active = twin.state == State::kActive;
      if (twin.serial == finding.serial || twin.state == State::kReplaced) continue;
      if (!is_active && order_.replace) continue;
      finding.decide("duplicate", fmt::format("its chip is {:.4f} from {}{}; {}", sighting.distance,
                                              is_active ? "" : "the revoked ", twin.serial,
                                              is_active ? "if it was relabelled, revoke that first"
                                                        : "--replace enrolls it again"));
      // Leaving close chips out of the evidence would make the fleet look safer than it is.
      if (is_active && twin.scheme_id == scheme_.id() &&
          is_beyond_noise(sighting.distance, finding.screening->figures)) {
        store::save_survey(database_, look_alike_id(finding.serial), scheme_.id(), survey.bytes());
      }
      return true;
    }
    return false;
  }

  std::int64_t admit(Candidate& candidate, const Responses& survey, const BitMatrix& secrets) {
    EnrollFinding& finding = candidate.finding;
    const Enrollment enrollment{.id = store::random_id(),
                                .scheme_id = scheme_.id(),
                                .serial = finding.serial,
                                .simulated = scheme_.simulated,
                                .created_at = store::now_utc(),
                                .signature = signature_of(survey, puf()),
                                .tuning = candidate.tuning,
                                .figures = finding.screening->figures,
                                .conditions = order_.conditions};
    store::Pairs pairs{secrets, Responses(pairs_, puf().response_bits)};
    pairs.responses.copy_from(candidate.readouts.rounds.front().bytes(), survey.count(), 0, pairs_);

    if (candidate.prior) store::raise_state(database_, candidate.prior->id, State::kReplaced);
    store::save_scheme(database_, scheme_);
    store::add_enrollment(database_, enrollment);
    store::delete_survey(database_, look_alike_id(finding.serial));
    store::save_survey(database_, enrollment.id, scheme_.id(), survey.bytes());
    store::add_pairs(database_, enrollment.id, pairs);
    finding.decide(candidate.prior ? "enrolled again" : "enrolled");
    finding.enrolled = true;
    finding.challenges_left = pairs_;
    return enrollment.id;
  }

  Workbench& bench_;
  const EnrollOrder& order_;
  std::size_t pairs_;
  store::Database database_;
  store::FileLock only_issuer_;
  store::Scheme scheme_;
  bool is_tunable_;
  std::vector<Register> registers_;  // this scheme's, then the others that these boards can answer
};

}  // namespace

EnrollOutcome enroll(Workbench& bench, const EnrollOrder& order) {
  const PufSpec& puf = order.settings.puf;
  EnrollOutcome outcome;
  outcome.pairs = pairs_to_enroll(puf, order.pairs);
  const std::size_t measured = bench.sockets(puf).size() * (survey_length(puf) + outcome.pairs);
  store::require_space(bench.database,
                       1.2 * measured * (bytes_for(puf.challenge_bits) + puf.response_bits / 8.0));
  bench.progress.begin("enrolling", kRounds * measured);

  std::optional<Enroller> enroller;
  for_each_tray(bench, puf, outcome.boards,
                [&](Rack& rack, const std::vector<EnrollFinding*>& findings) {
                  const link::Identity& identity = acquire::require_capable(rack, order.settings);
                  if (!enroller) enroller.emplace(bench, order, identity, outcome.pairs);
                  std::vector<Candidate> tray;
                  tray.reserve(findings.size());
                  for (EnrollFinding* finding : findings) tray.push_back({*finding});
                  enroller->enroll_tray(rack, tray);
                });
  outcome.scheme = enroller.value().scheme();
  outcome.plan = enroller->longest_plan(outcome.boards);
  return outcome;
}

}  // namespace pufstation::enroll
