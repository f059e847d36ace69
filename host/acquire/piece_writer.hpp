#pragma once

#include <condition_variable>
#include <thread>

#include "host/acquire/order.hpp"
#include "host/base/progress.hpp"
#include "host/store/runs.hpp"

namespace pufstation::acquire {

// Commits pieces on a thread of its own, so that no board waits for the disk. Readouts count as
// progress only once they are durable.
class PieceWriter {
 public:
  // Uses `database` until finish().
  PieceWriter(store::Database& database, const store::Run& run, Progress& progress);
  PieceWriter(const PieceWriter&) = delete;
  PieceWriter& operator=(const PieceWriter&) = delete;
  ~PieceWriter();

  // Waits while the queue is full. Both throw what a commit threw.
  void push(const store::RunBoard& board, Piece&& piece);
  void finish();

 private:
  using Batch = std::vector<std::pair<const store::RunBoard*, Piece>>;

  Batch next_batch();
  void commit(const Batch& batch);
  void work();
  void close();

  store::Database& database_;
  const store::Run& run_;
  Progress& progress_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Batch queue_;
  std::size_t queued_bytes_ = 0;
  bool closed_ = false;
  std::exception_ptr error_;
  std::thread thread_;
};

}  // namespace pufstation::acquire
