#include "host/cli/service.hpp"

#include <tbb/info.h>

#include "host/daemon/socket.hpp"
#include "host/daemon/station.hpp"
#include "proto/command_line.pb.h"

namespace pufstation::cli {
namespace {

class OwnService final : public Service {
 public:
  explicit OwnService(daemon::Station::Options options) : station_(std::move(options)) {}

  bool is_daemon() const override { return false; }
  void start(const api::Request& request) override { job_ = station_.start(request); }
  void request_stop() override { job_->request_stop(); }
  api::Reply next_reply() override {
    job_->wait_for(std::chrono::milliseconds(100));
    return job_->next_reply();
  }

 private:
  daemon::Station station_;
  std::shared_ptr<daemon::Job> job_;
};

}  // namespace

std::unique_ptr<Service> open_service(const Invocation& invocation) {
  const std::string name = invocation.database.value_or("pufstation.db");
  if (name.empty()) throw BadInput("--db needs the name of a file");
  const std::filesystem::path database = std::filesystem::absolute(name);
  if (!std::filesystem::is_directory(database.parent_path())) {
    throw BadInput("there is no folder {}; make it, or check --db",
                   database.parent_path().string());
  }
  const std::filesystem::path socket = invocation.socket.empty()
                                           ? daemon::default_socket(database)
                                           : std::filesystem::absolute(invocation.socket);
  if (invocation.uses_own_streams && !invocation.socket.empty()) {
    throw BadInput("a daemon cannot see this command's streams; name a file on the station");
  }
  if (!invocation.operation->command().local() && !invocation.uses_own_streams) {
    if (std::unique_ptr<Service> remote = connect_to_daemon(socket, database)) return remote;
    if (!invocation.socket.empty()) {
      throw Failure("no daemon answers on {}; start one, or check --socket", socket.string());
    }
  }
  if (invocation.detach) throw BadInput("--detach needs a daemon; start 'pufstation daemon' first");
  const unsigned threads =
      invocation.threads != 0 ? invocation.threads : tbb::info::default_concurrency();
  return std::make_unique<OwnService>(daemon::Station::Options{database, socket, threads});
}

}  // namespace pufstation::cli
