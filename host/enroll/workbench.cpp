#include "host/enroll/workbench.hpp"

#include <tbb/parallel_for.h>

#include "host/acquire/capability.hpp"
#include "host/enroll/secret_challenges.hpp"
#include "host/store/database.hpp"

namespace pufstation::enroll {

bool Finding::note_state(const acquire::Rack& rack, std::size_t board) {
  if (rack.identity(board)) simulated = rack.identity(board)->simulated;
  if (rack.failed(board) && !is_decided()) decide(kNoAnswer, rack.status(board).cause);
  return !rack.failed(board);
}

std::size_t tray_size(const Workbench& bench, const link::Socket& socket) {
  constexpr std::size_t kSimulatedBoardsPerThread = 16;
  return socket.kind == "usb" ? SIZE_MAX : kSimulatedBoardsPerThread * bench.threads;
}

store::FileLock lock_issuing(const std::filesystem::path& database) {
  auto lock =
      store::FileLock::try_take(std::filesystem::weakly_canonical(database) += "-enroll.lock");
  if (!lock)
    throw Failure("another enroll or top-up is writing to {}; let it finish", database.string());
  return std::move(*lock);
}

std::vector<store::Scheme> require_schemes(const Workbench& bench) {
  store::Database database = store::open_database(bench.database, store::Access::kRead);
  std::vector<store::Scheme> schemes = store::list_schemes(database);
  if (schemes.empty()) {
    throw BadInput("no board is enrolled in {}; run 'pufstation enroll' first, or check --db",
                   bench.database.string());
  }
  return schemes;
}

bool can_answer(const link::Identity& identity, const store::Scheme& scheme) {
  return identity.simulated == scheme.simulated && identity.image_name() == scheme.image &&
         acquire::why_unable(identity, scheme.settings).empty();
}

std::vector<BitMatrix> draw_for_boards(store::Database& database, const acquire::Rack& rack,
                                       const std::vector<bool>& wanted, const PufSpec& puf,
                                       std::size_t count, Progress& progress) {
  std::vector<BitMatrix> challenges(rack.size(), reserved_challenges(puf));
  for (std::size_t board = 0; board < rack.size(); ++board) {
    if (!wanted[board]) continue;
    store::append_issued_challenges(database, rack.socket(board).serial, challenges[board]);
  }
  tbb::parallel_for(std::size_t{0}, rack.size(), [&](std::size_t board) {
    progress.advance(0);
    challenges[board] =
        wanted[board] ? draw_secret_challenges(challenges[board], count) : BitMatrix();
  });
  return challenges;
}

}  // namespace pufstation::enroll
