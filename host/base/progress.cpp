#include "host/base/progress.hpp"

#include "host/base/error.hpp"

namespace pufstation {

void Progress::begin(std::string stage, std::uint64_t total, std::uint64_t already_done) {
  const std::scoped_lock lock(mutex_);
  stage_ = std::move(stage);
  total_ = total;
  done_ = done_at_start_ = already_done;
  started_ = std::chrono::steady_clock::now();
}

void Progress::advance(std::uint64_t amount) {
  if (stop_requested_) throw Cancelled();
  record(amount);
}

Progress::Snapshot Progress::snapshot() const {
  const std::scoped_lock lock(mutex_);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - started_;
  const std::uint64_t done = done_;
  return {stage_, done, total_, static_cast<double>(done - done_at_start_) / elapsed.count()};
}

}  // namespace pufstation
