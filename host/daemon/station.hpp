#pragma once

#include <list>

#include "host/daemon/job.hpp"

namespace pufstation::daemon {

// The service: the jobs on one database. `pufstation daemon` keeps one on a socket; any other
// command, finding no daemon, has its own for one job.
class Station {
 public:
  struct Options {
    std::filesystem::path database;
    std::filesystem::path socket;
    unsigned threads = 1;
    bool is_daemon = false;
  };

  static constexpr std::size_t kMostRunningJobs = 64;
  static constexpr unsigned kMostThreads = 1024;

  explicit Station(Options options) : options_(std::move(options)) {}
  Station(const Station&) = delete;
  Station& operator=(const Station&) = delete;
  ~Station();

  const Options& options() const { return options_; }

  // Throws BadInput for a request that cannot be decoded, and Failure if too many jobs run.
  std::shared_ptr<Job> start(const api::Request& request);
  // The running jobs and the latest finished ones, oldest first.
  std::vector<std::shared_ptr<Job>> jobs() const;
  // Asks every job to stop, and waits until they have.
  void stop_all();

 private:
  void forget_old_jobs();

  Options options_;
  mutable std::mutex mutex_;
  std::list<std::shared_ptr<Job>> jobs_;
  std::uint64_t last_id_ = 0;
};

// Names the `emulate` session that this process runs in; empty outside any.
std::string current_emulation();

// The command inside a request. Throws BadInput.
std::unique_ptr<Message> unpack_command(const api::Request& request);

}  // namespace pufstation::daemon
