#include "host/enroll/authenticate.hpp"

#include <cmath>

#include "host/enroll/secret_challenges.hpp"
#include "host/store/database.hpp"

namespace pufstation::enroll {
namespace {

using acquire::Rack;
using store::Enrollment;

constexpr double kMostDegreesAway = 10;

// The boards of one tray. No fingerprints are taken, so a board that drops out cannot come back
// and be given the same challenges twice, and a top-up stays on the connection that authenticated.
struct Tray {
  Rack& rack;
  std::vector<Attempt*> attempts;
  std::vector<std::int64_t> enrollment_ids;  // these three are set for boards that are challenged
  std::vector<Tuning> tunings;
  std::vector<store::Pairs> pairs;
};

std::string why_unattainable(const Plan& plan, const Evidence& evidence) {
  return fmt::format(
      "at that false-reject rate, even {} challenges give a false-accept rate of {:.2g}{}",
      plan.challenges, plan.false_accept,
      evidence.is_measured() ? "" : ", as so few boards are enrolled");
}

// Ends those reasons. One flag serves all boards, so the advice is the rate that all can reach.
void advise_on_rates(std::vector<Attempt>& attempts) {
  const auto is_refused = [](const Attempt& each) {
    return each.plan && !each.plan->meets_targets;
  };
  const auto exponent = [](const Attempt& each) {
    return std::floor(-std::log2(each.plan->false_accept));
  };
  double least = INFINITY;
  for (const Attempt& attempt : attempts) {
    if (is_refused(attempt) && exponent(attempt) >= 1) least = std::min(least, exponent(attempt));
  }
  for (Attempt& attempt : attempts) {
    if (!is_refused(attempt)) continue;
    attempt.reason += exponent(attempt) >= 1 ? fmt::format("; give --false-accept 2^-{}", least)
                                             : "; use another PUF or delay";
  }
}

class Authenticator {
 public:
  Authenticator(Workbench& bench, store::Database& database, const store::Scheme& scheme,
                const AuthenticateOrder& order)
      : bench_(bench), database_(database), scheme_(scheme), order_(order) {}

  const std::optional<Policy>& policy() const { return policy_; }

  void take(Tray& tray) {
    spend(tray);
    compare(tray);
    if (order_.top_up) top_up(tray);
  }

 private:
  const PufSpec& puf() const { return scheme_.settings.puf; }

  // Committed before any challenge is sent, under the database's one write lock.
  void spend(Tray& tray) {
    store::Transaction transaction(database_);
    store::PairSpender spender(database_);
    for (std::size_t board = 0; board < tray.rack.size(); ++board) {
      Attempt& attempt = *tray.attempts[board];
      std::optional<Enrollment> enrollment;
      if (attempt.note_state(tray.rack, board)) {
        enrollment = admit(attempt, *tray.rack.identity(board));
      }
      if (enrollment) spend_for(*enrollment, spender, tray, board);
      if (attempt.is_decided()) store::record_event(database_, attempt.event("authenticate"));
    }
    transaction.commit();
  }

  // The enrollment to challenge the board with. Without one, the attempt is either decided or
  // belongs to another scheme.
  std::optional<Enrollment> admit(Attempt& attempt, const link::Identity& identity) {
    auto enrollment = store::current_enrollment(database_, attempt.serial, identity.simulated);
    if (!enrollment) {
      const bool is_other_kind =
          store::current_enrollment(database_, attempt.serial, !identity.simulated).has_value();
      attempt.decide("not enrolled",
                     is_other_kind
                         ? "simulated and real boards never vouch for each other; run 'enroll'"
                         : "run 'enroll', or 'identify' to see whether it was relabelled");
    } else if (enrollment->state == Enrollment::State::kRevoked) {
      attempt.decide("revoked", "see 'history'");
      attempt.challenges_left = 0;
    } else if (enrollment->scheme_id == scheme_.id()) {
      attempt.challenges_left = store::pairs_left(database_, enrollment->id);
      if (can_answer(identity, scheme_)) return enrollment;
      attempt.decide(
          "other image",
          fmt::format("it holds image {} and was enrolled with {}, so it needs enrolling "
                      "again: 'enroll --replace'",
                      identity.image_name(), scheme_.image));
    }
    return std::nullopt;
  }

  void spend_for(const Enrollment& enrollment, store::PairSpender& spender, Tray& tray,
                 std::size_t board) {
    Attempt& attempt = *tray.attempts[board];
    // New pairs must answer under the same conditions as the old.
    const std::optional<double> enrolled_at = enrollment.conditions.temperature;
    if (order_.temperature && enrolled_at &&
        std::abs(*order_.temperature - *enrolled_at) > kMostDegreesAway) {
      return attempt.decide(
          "other temperature",
          fmt::format("it was enrolled at {:g} C; top up within {} degrees of that", *enrolled_at,
                      kMostDegreesAway));
    }
    if (!policy_)
      policy_.emplace(load_evidence(database_, scheme_), puf().response_bits, order_.targets);
    const Plan& plan = attempt.plan.emplace(policy_->plan_for(enrollment.figures));
    if (!plan.meets_targets) {
      return attempt.decide("rates unattainable", why_unattainable(plan, policy_->evidence()));
    }
    if (*attempt.challenges_left < plan.challenges) {
      return attempt.decide("out of challenges",
                            fmt::format("an attempt takes {} and {} are left; enroll it again with "
                                        "'enroll --replace'",
                                        plan.challenges, *attempt.challenges_left));
    }
    std::optional<store::Pairs> pairs = spender.spend(enrollment, puf(), plan.challenges);
    attempt.challenges_left = store::pairs_left(database_, enrollment.id);
    if (!pairs) {
      return attempt.decide("unusable pairs",
                            "too many of its pairs are damaged or were used elsewhere; merge in an "
                            "intact copy, or 'enroll --replace'");
    }
    tray.pairs[board] = std::move(*pairs);
    attempt.challenges_used = plan.challenges;
    tray.enrollment_ids[board] = enrollment.id;
    tray.tunings[board] = enrollment.tuning;
    store::record_event(database_, {attempt.serial, attempt.simulated, "authenticate", "challenged",
                                    "", plan.challenges});
  }

  void compare(Tray& tray) {
    std::vector<BitMatrix> challenges;
    challenges.reserve(tray.pairs.size());
    for (const store::Pairs& pairs : tray.pairs) challenges.push_back(pairs.challenges);
    const auto measured = tray.rack.measure(scheme_.settings, challenges, tray.tunings);

    store::Transaction transaction(database_);
    for (std::size_t board = 0; board < tray.rack.size(); ++board) {
      if (challenges[board].rows() == 0) continue;
      Attempt& attempt = *tray.attempts[board];
      if (attempt.note_state(tray.rack, board)) {
        judge(attempt, tray.enrollment_ids[board],
              hamming_distance(tray.pairs[board].responses.bytes(),
                               measured[board].per_delay.front().rounds.front().bytes()));
      }
      store::EnrollmentEvent event = attempt.event("authenticate");
      event.distance = attempt.distance;
      event.threshold = attempt.plan->threshold();
      store::record_event(database_, event);
    }
    transaction.commit();
  }

  void judge(Attempt& attempt, std::int64_t enrollment_id, std::size_t differing) {
    attempt.distance = static_cast<double>(differing) / attempt.plan->bits;
    if (store::find_enrollment(database_, enrollment_id)->state != Enrollment::State::kActive) {
      attempt.decide("revoked", "its enrollment ended during the attempt; see 'history'");
    } else if (differing <= attempt.plan->most_differing) {
      attempt.decide(kAccepted);
    } else {
      attempt.decide(kRejected, "its answers are not the enrolled chip's; see 'identify'");
    }
  }

  void top_up(Tray& tray) {
    std::vector<bool> wanted;
    for (std::size_t board = 0; board < tray.rack.size(); ++board) {
      wanted.push_back(tray.attempts[board]->accepted());
    }
    const std::size_t count = pairs_to_enroll(puf(), *order_.top_up);
    const auto challenges =
        draw_for_boards(database_, tray.rack, wanted, puf(), count, bench_.progress);
    const auto measured = tray.rack.measure(scheme_.settings, challenges, tray.tunings);

    store::Transaction transaction(database_);
    for (std::size_t board = 0; board < tray.rack.size(); ++board) {
      if (!wanted[board]) continue;
      Attempt& attempt = *tray.attempts[board];
      if (tray.rack.failed(board)) {
        attempt.reason = tray.rack.status(board).cause;
      } else if (challenges[board].rows() == 0) {
        attempt.reason = "too few of this PUF's challenges are new to it; lower --challenges";
      } else {
        store::add_pairs(database_, tray.enrollment_ids[board],
                         {challenges[board], measured[board].per_delay.front().rounds.front()});
        attempt.challenges_added = count;
        attempt.challenges_left = store::pairs_left(database_, tray.enrollment_ids[board]);
      }
      store::record_event(database_, {attempt.serial, attempt.simulated, "top-up",
                                      attempt.challenges_added != 0 ? "added" : "failed",
                                      attempt.reason, attempt.challenges_added});
    }
    transaction.commit();
  }

  Workbench& bench_;
  store::Database& database_;
  const store::Scheme& scheme_;
  const AuthenticateOrder& order_;
  std::optional<Policy> policy_;
};

}  // namespace

AuthenticateOutcome authenticate(Workbench& bench, const AuthenticateOrder& order) {
  const std::vector<store::Scheme> schemes = require_schemes(bench);
  for (const store::Scheme& scheme : schemes) {
    if (order.top_up) pairs_to_enroll(scheme.settings.puf, *order.top_up);
  }
  store::Database database = store::open_database(bench.database, store::Access::kWrite);
  std::optional<store::FileLock> only_issuer;
  if (order.top_up) only_issuer.emplace(lock_issuing(bench.database));
  bench.progress.begin("authenticating", 0);

  AuthenticateOutcome outcome;
  for (const store::Scheme& scheme : schemes) {
    Authenticator authenticator(bench, database, scheme, order);
    for_each_tray(bench, scheme.settings.puf, outcome.boards,
                  [&](Rack& rack, std::vector<Attempt*> attempts) {
                    Tray tray{rack, std::move(attempts), std::vector<std::int64_t>(rack.size()),
                              std::vector<Tuning>(rack.size()),
                              std::vector<store::Pairs>(rack.size())};
                    authenticator.take(tray);
                  });
    if (authenticator.policy())
      outcome.schemes.emplace_back(scheme, authenticator.policy()->evidence());
  }
  for (Attempt& attempt : outcome.boards) {
    if (!attempt.is_decided())
      attempt.decide("not enrolled", "it was enrolled just now; try again");
  }
  advise_on_rates(outcome.boards);
  return outcome;
}

}  // namespace pufstation::enroll
