#include "host/daemon/station.hpp"

#include <algorithm>
#include <cstdlib>

#include "proto/command_line.pb.h"

namespace pufstation::daemon {
namespace {

constexpr std::size_t kRememberedJobs = 20;

}  // namespace

std::string current_emulation() {
  const char* testbed = std::getenv("UMOCKDEV_DIR");
  return testbed == nullptr ? "" : testbed;
}

std::unique_ptr<Message> unpack_command(const api::Request& request) {
  const std::string& url = request.command().type_url();
  const Operation& operation = Operation::find(url.substr(url.rfind('/') + 1));
  std::unique_ptr<Message> command(operation.prototype().New());
  if (!request.command().UnpackTo(command.get())) {
    throw BadInput(
        "the request is not a valid {}; rebuild the client from this version's .proto files",
        command->GetTypeName());
  }
  // A newer client's flag must not be ignored silently.
  const std::size_t size = command->ByteSizeLong();
  command->DiscardUnknownFields();
  if (command->ByteSizeLong() != size) {
    throw BadInput("the request has fields that this daemon does not know; restart it, upgraded");
  }
  return command;
}

Station::~Station() { stop_all(); }

std::shared_ptr<Job> Station::start(const api::Request& request) {
  std::unique_ptr<Message> message = unpack_command(request);
  const api::Command& command = Operation::find(message->GetTypeName()).command();
  if (command.local() && options_.is_daemon) {
    throw BadInput("the daemon does not serve '{}'; run it on the command line", command.name());
  }
  std::error_code missing;
  if (!request.database().empty() &&
      !std::filesystem::equivalent(request.database(), options_.database, missing)) {
    throw BadInput("the daemon on that socket serves {}, not {}; leave out --db or --socket",
                   options_.database.string(), request.database());
  }
  if (!request.emulation().empty() && request.emulation() != current_emulation()) {
    throw BadInput(
        "a daemon outside this emulation serves {}, and would use its own boards; stop it, or name "
        "another database with --db",
        options_.database.string());
  }
  if (request.threads() > kMostThreads)
    throw BadInput("--threads must be at most {}", kMostThreads);

  const std::scoped_lock lock(mutex_);
  forget_old_jobs();
  const auto running = std::ranges::count_if(jobs_, [](auto& job) { return !job->is_finished(); });
  // Status and cancel must get through to a full daemon.
  if (std::cmp_greater_equal(running, kMostRunningJobs * (command.unlisted() ? 2 : 1))) {
    throw Failure("the daemon is running its limit of {} jobs; wait for one, or cancel one",
                  kMostRunningJobs);
  }
  return jobs_.emplace_back(std::make_shared<Job>(
      command.unlisted() ? 0 : ++last_id_, std::move(message), *this, options_.database,
      request.threads() == 0 ? options_.threads : request.threads()));
}

void Station::forget_old_jobs() {
  std::size_t finished = 0;
  for (auto job = jobs_.end(); job != jobs_.begin();) {
    --job;
    if ((*job)->is_finished() && ((*job)->id() == 0 || ++finished > kRememberedJobs)) {
      job = jobs_.erase(job);
    }
  }
}

std::vector<std::shared_ptr<Job>> Station::jobs() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::shared_ptr<Job>> listed;
  std::ranges::copy_if(jobs_, std::back_inserter(listed), [](auto& job) { return job->id() != 0; });
  return listed;
}

void Station::stop_all() {
  std::unique_lock lock(mutex_);
  const std::list<std::shared_ptr<Job>> jobs = jobs_;
  lock.unlock();
  for (const std::shared_ptr<Job>& job : jobs) job->request_stop();
  for (const std::shared_ptr<Job>& job : jobs) {
    while (!job->wait_for(std::chrono::seconds(1))) {
    }
  }
}

}  // namespace pufstation::daemon
