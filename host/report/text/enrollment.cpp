#include "proto/enrollment.pb.h"

#include <cmath>

#include "host/base/text.hpp"
#include "host/report/text/phrases.hpp"
#include "host/report/text/table.hpp"
#include "host/report/text/view.hpp"

namespace pufstation::report {
namespace {

std::string count(bool is_defined, std::uint64_t number) {
  return is_defined ? grouped(number) : "-";
}

std::string rate(double chance) {
  const double exponent = std::log2(chance);
  return exponent == std::round(exponent) ? fmt::format("2^{}", exponent)
                                          : fmt::format("{:.3g}", chance);
}

std::string render_enroll(const api::EnrollResult& result) {
  Table table({"Board", "Verdict", ">Ones", ">Voted error", ">Challenges", ""});
  for (const api::EnrollResult::Board& board : result.per_board()) {
    table.add({board.serial(), board.verdict(), figure(board.has_ones(), board.ones()),
               figure(board.has_voted_error(), board.voted_error()),
               count(board.has_challenges_left(), board.challenges_left()), board.reason()});
  }
  std::vector<std::string> verdicts;
  for (const auto& entry : result.verdicts()) {
    verdicts.push_back(fmt::format("{} {}", grouped(entry.boards()), entry.verdict()));
  }
  std::string text = fmt::format(
      "{}{}, image {}{}\n\n{}\nYield: {} of {}{}, {:.1f} % ({}).\n", result.puf(),
      simulated_mark(result.simulated()), result.image(),
      result.has_delay() ? fmt::format(", delay {}", result.delay()) : "", table.str(),
      grouped(result.boards_enrolled()), counted(result.boards(), "board"),
      simulated_mark(result.simulated()), 100 * result.yield(), list_some(verdicts, 20));
  if (result.has_challenges_per_attempt()) {
    text += fmt::format(
        "A board's challenges lie at least {} apart. One authentication takes up to {}.\n",
        counted(result.min_distance(), "bit"), grouped(result.challenges_per_attempt()));
  }
  return text;
}

std::string render_authenticate(const api::AuthenticateResult& result) {
  Table table({"Board", "Verdict", ">Distance", ">Threshold", ">Used", ">Left", ""});
  for (const api::AuthenticateResult::Board& board : result.per_board()) {
    table.add({board.serial(), board.verdict(), figure(board.has_distance(), board.distance()),
               figure(board.has_threshold(), board.threshold()), grouped(board.challenges_used()),
               count(board.has_challenges_left(), board.challenges_left()),
               board.challenges_added() > 0 ? grouped(board.challenges_added()) + " added"
                                            : board.reason()});
  }
  std::string text =
      fmt::format("{}\nAccepted: {} of {}{}.\n", table.str(), grouped(result.boards_accepted()),
                  counted(result.boards(), "board"), simulated_mark(result.simulated()));
  if (result.impostors().empty()) return text;
  text += fmt::format(
      "Targets: false accept {}; false reject {}, with a drift of up to {}.\nModel: {}.\n",
      rate(result.false_accept_target()), rate(result.false_reject_target()), result.drift(),
      result.model());
  for (const api::ImpostorModel& model : result.impostors()) {
    text += fmt::format(
        "{}: another chip is taken to be {:.3f} away on average, and a guess {:.3f}, from {}.\n",
        model.puf(), model.other_chip().mean(), model.fleet_guess().mean(),
        counted(model.chips(), "chip"));
  }
  for (const std::string& caution : result.cautions()) text += caution + "\n";
  return text;
}

std::string render_identify(const api::IdentifyResult& result) {
  Table table({"Board", "Chip", "Verdict", ">Distance", ">Threshold", ""});
  for (const api::IdentifyResult::Board& board : result.per_board()) {
    table.add({board.serial(), board.has_match() ? board.match() : "-", board.verdict(),
               figure(board.has_distance(), board.distance()),
               figure(board.has_threshold(), board.threshold()), board.reason()});
  }
  return fmt::format("{}\nIdentified: {} of {}{}, {} under another serial.\n", table.str(),
                     grouped(result.boards_matched()), counted(result.boards(), "board"),
                     simulated_mark(result.simulated()), grouped(result.boards_mislabelled()));
}

std::string conditions_of(const api::EnrollmentRecord& record) {
  std::vector<std::string> parts;
  if (record.has_temperature()) parts.push_back(fmt::format("{} C", record.temperature()));
  if (record.has_voltage()) parts.push_back(fmt::format("{} V", record.voltage()));
  parts.insert(parts.end(), record.tags().begin(), record.tags().end());
  return list_some(parts);
}

std::string render_enrollments(const api::EnrollmentsResult& result) {
  if (result.enrollments().empty()) return "No board is enrolled yet; see 'pufstation enroll'.\n";
  Table table({"Board", "State", "PUF", ">Delay", "Enrolled", ">Challenges left", "Conditions"});
  for (const api::EnrollmentRecord& record : result.enrollments()) {
    table.add({record.serial() + simulated_mark(record.simulated()), record.state(), record.puf(),
               count(record.has_delay(), record.delay()), record.enrolled_at(),
               grouped(record.challenges_left()), conditions_of(record)});
  }
  return table.str();
}

std::string render_revoke(const api::RevokeResult& result) {
  if (result.revoked().empty()) return "They were revoked already.\n";
  std::string text;
  for (const auto& board : result.revoked())
    text += fmt::format("Revoked {}{}.\n", board.serial(), simulated_mark(board.simulated()));
  return text;
}

std::string render_history(const api::HistoryResult& result) {
  if (result.events().empty()) return "Nothing is on record.\n";
  Table table({"Time", "Board", "Action", "Outcome", ">Challenges", ">Distance", ""});
  for (const api::HistoryResult::Event& event : result.events()) {
    table.add({event.at(), event.serial() + simulated_mark(event.simulated()), event.action(),
               event.outcome(), count(event.has_challenges(), event.challenges()),
               figure(event.has_distance(), event.distance()), event.detail()});
  }
  return table.str() + (result.has_earlier() ? "There are earlier events; raise --last.\n" : "");
}

const TextView kEnroll(render_enroll);
const TextView kAuthenticate(render_authenticate);
const TextView kIdentify(render_identify);
const TextView kEnrollments(render_enrollments);
const TextView kRevoke(render_revoke);
const TextView kHistory(render_history);

}  // namespace
}  // namespace pufstation::report
