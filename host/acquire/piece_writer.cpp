#include "host/acquire/piece_writer.hpp"

#include <utility>

#include "host/store/readout_blocks.hpp"

namespace pufstation::acquire {
namespace {

constexpr std::chrono::milliseconds kCommitPeriod(200);
constexpr std::size_t kCommitBytes = std::size_t{16} << 20;
constexpr std::size_t kQueueBytes = 3 * kCommitBytes;

std::size_t bytes_of(const Piece& piece) {
  const Readouts& any = piece.per_delay.front();
  return piece.per_delay.size() * (any.rounds.size() * any.rounds.front().bytes().size() +
                                   any.outvoted.size() * sizeof(std::uint32_t));
}

}  // namespace

PieceWriter::PieceWriter(store::Database& database, const store::Run& run, Progress& progress)
    : database_(database), run_(run), progress_(progress), thread_([this] { work(); }) {}

PieceWriter::~PieceWriter() { close(); }

void PieceWriter::push(const store::RunBoard& board, Piece&& piece) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return queued_bytes_ < kQueueBytes || error_; });
  if (error_) std::rethrow_exception(error_);
  queued_bytes_ += bytes_of(piece);
  queue_.emplace_back(&board, std::move(piece));
  if (queued_bytes_ >= kCommitBytes) changed_.notify_all();
}

void PieceWriter::close() {
  {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
  }
  changed_.notify_all();
  if (thread_.joinable()) thread_.join();
}

void PieceWriter::finish() {
  close();
  if (error_) std::rethrow_exception(error_);
}

// Empty only at the end.
PieceWriter::Batch PieceWriter::next_batch() {
  std::unique_lock lock(mutex_);
  do {
    changed_.wait_for(lock, kCommitPeriod,
                      [&] { return closed_ || queued_bytes_ >= kCommitBytes; });
  } while (queue_.empty() && !closed_);
  queued_bytes_ = 0;
  changed_.notify_all();
  return std::exchange(queue_, {});
}

void PieceWriter::commit(const Batch& batch) {
  store::Transaction transaction(database_);
  std::uint64_t readouts = 0;
  for (const auto& [board, piece] : batch) {
    for (std::size_t index = 0; index < piece.per_delay.size(); ++index) {
      store::write_readouts(database_, run_, *board, piece.stretch.delays[index],
                            piece.stretch.first, piece.per_delay[index],
                            index == 0 ? piece.unsettled : 0);
    }
    readouts += piece.readouts();
  }
  transaction.commit();
  progress_.record(readouts);
}

void PieceWriter::work() {
  try {
    for (Batch batch = next_batch(); !batch.empty(); batch = next_batch()) {
      commit(batch);
      batch.clear();
    }
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    error_ = std::current_exception();
    changed_.notify_all();
  }
}

}  // namespace pufstation::acquire
