#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "host/base/link_errors.hpp"

namespace pufstation::acquire {

struct BoardStatus {
  std::string serial;
  std::string state;  // "connecting", "ready", "measuring", "set aside" or "failed"
  std::string cause;  // of the last two
  bool simulated = false;
  std::uint64_t readouts = 0;
  LinkErrors errors;
};

// Where a job's boards post their state, for another thread to read.
class RackStatus {
 public:
  void reset(std::size_t boards) {
    const std::scoped_lock lock(mutex_);
    boards_.assign(boards, {});
  }
  void post(std::size_t board, const BoardStatus& status) {
    const std::scoped_lock lock(mutex_);
    if (board < boards_.size()) boards_[board] = status;
  }
  std::vector<BoardStatus> snapshot() const {
    const std::scoped_lock lock(mutex_);
    return boards_;
  }

 private:
  mutable std::mutex mutex_;
  std::vector<BoardStatus> boards_;
};

}  // namespace pufstation::acquire
