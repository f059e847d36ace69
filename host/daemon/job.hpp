#pragma once

#include <condition_variable>
#include <thread>

#include "host/daemon/operation.hpp"
#include "proto/station.pb.h"

namespace pufstation::daemon {

// One request being carried out, on a thread of its own.
class Job {
 public:
  Job(std::uint64_t id, std::unique_ptr<Message> request, Station& station,
      std::filesystem::path database, unsigned threads);

  std::uint64_t id() const { return id_; }
  const api::Command& command() const { return operation_.command(); }
  const std::string& run_name() const { return run_name_; }

  void request_stop() { call_.progress.request_stop(); }
  bool is_finished() const;
  // Returns whether it has finished.
  bool wait_for(std::chrono::milliseconds timeout) const;
  // `notify` is called once, on any thread, when the job has finished.
  void when_finished(std::function<void()> notify);

  api::JobStatus status(bool with_boards) const;
  // The next message for the job's one client. The last has the outcome, and takes the result.
  api::Reply next_reply();

 private:
  void work();
  api::Outcome carry_out();

  std::uint64_t id_;
  std::unique_ptr<Message> request_;
  const Operation& operation_;
  std::string run_name_;
  Call call_;
  std::size_t warnings_sent_ = 0;

  mutable std::mutex mutex_;
  mutable std::condition_variable finished_;
  std::optional<api::Outcome> outcome_;
  Progress::Snapshot final_progress_;
  std::vector<std::function<void()>> listeners_;
  std::jthread thread_;
};

api::BoardState to_message(const acquire::BoardStatus& status);
// The outcome of the exception being handled.
api::Outcome outcome_of_current_exception();

}  // namespace pufstation::daemon
