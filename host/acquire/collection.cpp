#include "host/acquire/collection.hpp"

#include <algorithm>
#include <map>

#include "host/acquire/fingerprint.hpp"
#include "host/acquire/piece_writer.hpp"
#include "host/acquire/tunings.hpp"
#include "host/store/coverage.hpp"

namespace pufstation::acquire {
namespace {

// Delays that lack the same range are measured together, so each challenge is sent once.
std::deque<Stretch> stretches_for(const store::Gaps& gaps) {
  std::map<store::Range, std::vector<std::uint32_t>> delays_by_range;
  for (const auto& [delay, ranges] : gaps) {
    for (const store::Range& range : ranges) delays_by_range[range].push_back(delay);
  }
  std::deque<Stretch> stretches;
  for (const auto& [range, delays] : delays_by_range) {
    stretches.push_back({range.first, range.count, delays});
  }
  return stretches;
}

void record_errors(const Rack& rack, const Roster& roster, store::Database& database) {
  std::optional<store::Transaction> transaction;
  for (std::size_t board = 0; board < rack.size(); ++board) {
    const LinkErrors& errors = rack.status(board).errors;
    if (!roster[board] || errors == LinkErrors{}) continue;
    if (!transaction) transaction.emplace(database);
    store::add_link_errors(database, *roster[board], errors);
  }
  if (transaction) transaction->commit();
}

}  // namespace

Roster admit_boards(Rack& rack, store::Database& database, const store::Run& run) {
  std::map<std::string, store::RunBoard> known;
  std::map<std::string, Tuning> kept;
  for (const store::RunBoard& board : store::list_boards(database, run)) {
    known[board.serial] = board;
    kept[board.serial] = board.tuning;
  }
  const auto [tunings, objections] = tune_rack(rack, database, run.settings.puf, kept);
  for (const auto& [board, objection] : objections) rack.dismiss(board, objection);

  Roster roster(rack.size());
  for (std::size_t board = 0; board < rack.size(); ++board) {
    if (rack.failed(board)) continue;
    const link::Socket& socket = rack.socket(board);
    const Bytes& fingerprint = rack.fingerprint(board);
    if (!known.contains(socket.serial)) {
      roster[board] = {socket.serial, socket.kind, rack.identity(board)->simulated, fingerprint,
                       tunings[board]};
    } else if (is_same_chip(run.settings.puf, known[socket.serial].fingerprint, fingerprint)) {
      roster[board] = known[socket.serial];
    } else {
      rack.dismiss(board, fmt::format("not the chip that the run holds under this name; put that "
                                      "one back, or add this one with --boards usb:{} and a new "
                                      "--suffix",
                                      socket.own_serial()));
    }
  }
  return roster;
}

void record_new_boards(const Rack& rack, Roster& roster, store::Database& database,
                       const store::Run& run) {
  for (std::size_t at = 0; at < rack.size(); ++at) {
    std::optional<store::RunBoard>& board = roster[at];
    if (!board) store::await_board(database, run, {rack.socket(at).serial, rack.socket(at).kind});
    if (board && board->id == 0) store::add_board(database, run, *board);
  }
}

double storage_bytes(const Settings& settings, double readouts) {
  constexpr double kPageOverhead = 1.1;
  constexpr double kMostLogBytes = 64e6;
  const std::size_t bits = Responses::stride_bits(settings.puf.response_bits) +
                           8 * outvoted_bytes(settings.puf.response_bits, settings.votes);
  const double bytes = kPageOverhead * readouts * static_cast<double>(bits) / 8;
  return bytes + std::min(bytes, kMostLogBytes);
}

void collect_missing(Rack& rack, const Roster& roster, store::Database& database,
                     const store::Run& run, const BitMatrix& challenges, Progress& progress) {
  std::vector<Order> orders(rack.size());
  std::uint64_t total = 0;
  std::uint64_t stored = 0;
  for (std::size_t board = 0; board < rack.size(); ++board) {
    if (!roster[board]) continue;
    orders[board] = {run.settings, roster[board]->tuning, &challenges,
                     stretches_for(store::find_gaps(database, run, *roster[board])),
                     run.block_challenges};
    total += run.readouts_per_board();
    stored += store::stored_readouts(database, run, *roster[board]);
  }
  progress.begin("readouts stored", total, stored);

  // A run that is under way should outlast a large import or merge.
  database.queue_behind_writers_for(std::chrono::minutes(10), &progress);
  PieceWriter writer(database, run, progress);
  std::exception_ptr interruption;
  try {
    rack.carry_out(orders, [&](std::size_t board, Piece&& piece) {
      writer.push(*roster[board], std::move(piece));
    });
  } catch (const Cancelled&) {
    interruption = std::current_exception();
  }
  writer.finish();
  record_errors(rack, roster, database);
  if (interruption) std::rethrow_exception(interruption);
}

}  // namespace pufstation::acquire
