#include "host/bringup/selftest.hpp"

#include <map>

#include "host/acquire/capability.hpp"
#include "host/acquire/tunings.hpp"
#include "host/base/text.hpp"
#include "host/daemon/board_choice.hpp"
#include "host/daemon/held_pufs.hpp"
#include "host/daemon/operation.hpp"
#include "host/daemon/puf_choice.hpp"
#include "proto/hardware.pb.h"
#include "proto/wire.hpp"
#include "sim/physics/catalog.hpp"

namespace pufstation::daemon {
namespace {

using bringup::Verdict;

constexpr std::uint32_t kSoakKib = 1024;
constexpr std::uint32_t kSimulatedSoakKib = 8;
constexpr std::array kVerdictNames = {"pass", "warn", "fail"};

struct Examinee {
  api::SelftestResult::Board report;
  std::vector<PufSpec> pufs;  // still to be examined
  bool soaked = false;
  Verdict worst = Verdict::kPass;

  void add(const bringup::Check& found, const std::string& puf = {}) {
    api::SelftestResult::Check& check = *report.add_checks();
    check.set_name(found.name);
    if (!puf.empty()) check.set_puf(puf);
    check.set_verdict(kVerdictNames.at(static_cast<std::size_t>(found.verdict)));
    check.set_finding(found.finding);
    if (!found.advice.empty()) check.set_advice(found.advice);
    worst = std::max(worst, found.verdict);
  }

  void add(const bringup::Findings& findings, const std::string& puf = {}) {
    for (const bringup::Check& check : findings.checks) add(check, puf);
    for (std::size_t tap = 0; tap < findings.taps.size(); ++tap) {
      api::SelftestResult::Delay& delay = *report.add_delays();
      delay.set_puf(puf);
      delay.set_delay(tap + 1);
      delay.set_ones(findings.taps[tap].ones);
      delay.set_noise(findings.taps[tap].noise);
    }
  }

  // `cause` is a board's: what went wrong, a semicolon, and the remedy.
  void give_up(std::string check, const std::string& cause) {
    const std::size_t end = std::min(cause.find("; "), cause.size());
    add({std::move(check), Verdict::kFail, cause.substr(0, end),
         cause.substr(std::min(end + 2, cause.size()))});
    pufs.clear();
  }
};

// An image is examined with all its chains. A model board holds whatever it is asked for.
std::vector<PufSpec> pufs_to_examine(const link::Identity& identity, std::string_view kind,
                                     const PufSpec& wanted) {
  if (kind != "model") {
    std::vector<PufSpec> held = held_pufs(identity);
    if (!wanted.name.empty())
      std::erase_if(held, [&](auto& puf) { return puf.name != wanted.name; });
    return held;
  }
  if (!wanted.name.empty()) return {wanted};
  return {sim::specify_puf("arbiter", {}), sim::specify_puf("br", {}), sim::specify_puf("hbn", {})};
}

std::vector<Examinee> identify(const api::SelftestRequest& request, Call& call) {
  const PufSpec wanted = request.puf().ByteSizeLong() > 0 ? choose_puf(request.puf()) : PufSpec();
  const acquire::Rack rack = open_rack(request.choice(), wanted, call);
  std::vector<Examinee> boards(rack.size());
  for (std::size_t at = 0; at < rack.size(); ++at) {
    Examinee& board = boards[at];
    board.report.set_serial(rack.socket(at).serial);
    if (rack.failed(at)) {
      board.give_up("identity", rack.status(at).cause);
      continue;
    }
    const link::Identity& identity = *rack.identity(at);
    const std::string unable = wanted.name.empty() ? "" : acquire::why_unable(identity, {wanted});
    if (!unable.empty()) throw BadInput("board {} {}", board.report.serial(), unable);
    board.report.set_simulated(identity.simulated);
    if (!identity.fabrics.empty()) board.report.set_image(identity.image_name());
    board.add({"identity", Verdict::kPass, "it answers"});
    board.pufs = pufs_to_examine(identity, rack.socket(at).kind, wanted);
  }
  return boards;
}

std::vector<Tuning> stored_tunings(acquire::Rack& rack, const PufSpec& puf, const Call& call) {
  for (std::size_t at = 0; at < rack.size(); ++at) {
    if (rack.failed(at) || rack.identity(at)->find(puf.fabric) != nullptr) continue;
    rack.dismiss(at, "its image changed during the test; run it again");
  }
  if (puf.fabric != wire::kFabricArbiter) return {};
  store::Database database = call.read();
  return acquire::tune_rack(rack, database, puf).per_board;
}

// Examines `puf` on every board whose next PUF it is.
void examine(const PufSpec& puf, std::vector<Examinee>& boards, const api::SelftestRequest& request,
             Call& call) {
  std::map<std::string, Examinee*> due;
  for (Examinee& board : boards) {
    if (board.pufs.empty() || board.pufs.front() != puf) continue;
    board.pufs.erase(board.pufs.begin());
    due[board.report.serial()] = &board;
  }
  std::vector<link::Socket> sockets;
  for (link::Socket& socket : open_sockets(request.choice(), puf, secure_seed(), call)) {
    if (due.contains(socket.serial)) sockets.push_back(std::move(socket));
  }
  acquire::Rack rack(std::move(sockets), call.threads, call.progress, call.boards);

  const std::vector<Tuning> tunings = stored_tunings(rack, puf, call);
  const bool simulated = due.begin()->second->report.simulated();
  const std::uint64_t soak_kib =
      request.has_soak() ? request.soak() : (simulated ? kSimulatedSoakKib : kSoakKib);
  const bool all_soaked = std::ranges::all_of(due, [](auto& each) { return each.second->soaked; });
  const auto links = all_soaked ? std::vector<bringup::Findings>(rack.size())
                                : bringup::soak_links(rack, puf, 1024 * soak_kib, call.progress);
  const auto findings = bringup::examine_puf(rack, puf, tunings, call.progress);

  for (std::size_t at = 0; at < rack.size(); ++at) {
    Examinee& board = *due.extract(rack.socket(at).serial).mapped();
    if (!std::exchange(board.soaked, true)) board.add(links[at]);
    board.add(findings[at], puf.name);
    if (rack.failed(at)) board.give_up("link", rack.status(at).cause);
  }
  for (const auto& [serial, board] : due) board->give_up("link", "it is gone; check its cable");
}

api::SelftestResult selftest(const api::SelftestRequest& request, Call& call) {
  std::vector<Examinee> boards = identify(request, call);
  api::SelftestResult result;
  std::vector<std::string> failed;
  for (Examinee& board : boards) {
    while (!board.pufs.empty()) examine(PufSpec(board.pufs.front()), boards, request, call);
    board.report.set_verdict(kVerdictNames.at(static_cast<std::size_t>(board.worst)));
    if (board.worst == Verdict::kFail) failed.push_back(board.report.serial());
    if (board.report.simulated()) result.set_simulated(true);
    *result.add_per_board() = board.report;
  }
  result.set_boards(boards.size());
  result.set_passed(failed.empty());
  if (!failed.empty()) {
    call.fail(
        fmt::format("the self-test failed on {}; each check says what to try", list_some(failed)));
  }
  return result;
}

const Operation kOperation(selftest);

}  // namespace
}  // namespace pufstation::daemon
