#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>

namespace pufstation {

// How long work tells an observer where it is, and how the observer stops it. Thread-safe.
class Progress {
 public:
  struct Snapshot {
    std::string stage;
    std::uint64_t done = 0;
    std::uint64_t total = 0;
    double per_second = 0;
  };

  void begin(std::string stage, std::uint64_t total, std::uint64_t already_done = 0);
  // Throws Cancelled once a stop was requested.
  void advance(std::uint64_t amount = 1);
  // For work that must wind down by itself.
  void record(std::uint64_t amount) { done_ += amount; }

  void request_stop() { stop_requested_ = true; }
  bool stop_requested() const { return stop_requested_; }
  Snapshot snapshot() const;

 private:
  mutable std::mutex mutex_;
  std::string stage_;
  std::uint64_t total_ = 0;
  std::uint64_t done_at_start_ = 0;
  std::chrono::steady_clock::time_point started_;
  std::atomic<std::uint64_t> done_ = 0;
  std::atomic<bool> stop_requested_ = false;
};

}  // namespace pufstation
