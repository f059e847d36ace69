#pragma once

#include "host/cli/arguments.hpp"
#include "proto/station.pb.h"

namespace pufstation::cli {

// The station as a command sees it: a daemon's, or one in this process.
class Service {
 public:
  virtual ~Service() = default;

  virtual bool is_daemon() const = 0;
  virtual void start(const api::Request& request) = 0;
  // Waits a fraction of a second at most.
  virtual api::Reply next_reply() = 0;
  virtual void request_stop() = 0;
};

// Null if no daemon listens there. Only one of this user, of root or of `database`'s owner counts.
std::unique_ptr<Service> connect_to_daemon(const std::filesystem::path& socket,
                                           const std::filesystem::path& database);

std::unique_ptr<Service> open_service(const Invocation& invocation);

}  // namespace pufstation::cli
