#pragma once

#include <filesystem>
#include <unordered_map>

#include "host/acquire/rack.hpp"
#include "host/store/enrollment_events.hpp"
#include "host/store/enrollment_pairs.hpp"
#include "host/store/file_lock.hpp"

namespace pufstation::enroll {

// The boards and the database that a command works on.
struct Workbench {
  std::filesystem::path database;
  // A simulated board is made to hold the PUF that is asked for.
  std::function<std::vector<link::Socket>(const PufSpec&)> sockets;
  unsigned threads;
  Progress& progress;
  acquire::RackStatus& status;
};

// What a command found out about one board.
struct Finding {
  std::string serial;
  std::optional<bool> simulated;  // unset if it never answered
  std::string verdict;            // empty until it is decided
  std::string reason;

  bool is_decided() const { return !verdict.empty(); }
  void decide(std::string its_verdict, std::string its_reason = {}) {
    verdict = std::move(its_verdict);
    reason = std::move(its_reason);
  }
  // Takes the board's mark, or decides on kNoAnswer if it has failed. True if it has not.
  bool note_state(const acquire::Rack& rack, std::size_t board);
  store::EnrollmentEvent event(std::string action) const {
    return {serial, simulated, std::move(action), verdict, reason};
  }
};

inline constexpr const char* kNoAnswer = "no answer";

// Real boards work side by side, so they make one tray. Simulated ones share the processor, and
// small trays keep the memory and the loss from a crash small.
std::size_t tray_size(const Workbench& bench, const link::Socket& socket);

// Calls work(rack, findings) for the boards that are still undecided, a tray at a time. A board
// gets its entry in `findings` when it is first seen.
template <class Kind, class Work>
void for_each_tray(Workbench& bench, const PufSpec& puf, std::vector<Kind>& findings, Work work) {
  std::vector<link::Socket> sockets = bench.sockets(puf);
  std::unordered_map<std::string, std::size_t> numbers;
  for (const Kind& finding : findings) numbers.emplace(finding.serial, numbers.size());
  for (const link::Socket& socket : sockets) {
    if (numbers.emplace(socket.serial, numbers.size()).second)
      findings.push_back({{socket.serial}});
  }
  std::erase_if(sockets,
                [&](const auto& socket) { return findings[numbers[socket.serial]].is_decided(); });
  for (auto next = sockets.begin(); next != sockets.end();) {
    const auto end = next + std::min<std::size_t>(tray_size(bench, *next), sockets.end() - next);
    acquire::Rack rack({next, end}, bench.threads, bench.progress, bench.status);
    std::vector<Kind*> tray;
    for (; next != end; ++next) tray.push_back(&findings[numbers[next->serial]]);
    work(rack, std::move(tray));
  }
}

// One command at a time gives boards new challenges. Throws Failure if another does.
store::FileLock lock_issuing(const std::filesystem::path& database);

// The schemes that hold enrollments. Throws BadInput if there is none.
std::vector<store::Scheme> require_schemes(const Workbench& bench);

bool can_answer(const link::Identity& identity, const store::Scheme& scheme);

// For each board, `count` secret challenges that its serial has never been given. A board that is
// not `wanted`, or has used up the PUF's challenges, gets none.
std::vector<BitMatrix> draw_for_boards(store::Database& database, const acquire::Rack& rack,
                                       const std::vector<bool>& wanted, const PufSpec& puf,
                                       std::size_t count, Progress& progress);

}  // namespace pufstation::enroll
