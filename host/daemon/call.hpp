#pragma once

#include <filesystem>
#include <mutex>

#include "host/acquire/rack_status.hpp"
#include "host/base/error.hpp"
#include "host/base/progress.hpp"
#include "host/store/database.hpp"

namespace pufstation::daemon {

class Station;

// What an operation is given beside its request.
class Call {
 public:
  Call(Station& its_station, std::filesystem::path database, unsigned thread_count)
      : station(its_station), database_path(std::move(database)), threads(thread_count) {}

  Station& station;
  const std::filesystem::path database_path;
  const unsigned threads;
  Progress progress;
  acquire::RackStatus boards;
  bool collects_on_the_way = false;  // a command that runs `collect`, and has no --resume

  // Each gives a new connection. Writing creates the file, so check the request first.
  store::Database read() const { return store::open_database(database_path, store::Access::kRead); }
  store::Database write() const {
    return store::open_database(database_path, store::Access::kWrite);
  }

  // One line for standard error.
  void warn(std::string message);
  // While `sink` is not null, warnings go there instead: a report puts them on its page.
  void divert_warnings(std::vector<std::string>* sink);
  // Ends with exit status 1 and this message, but still with the operation's result.
  void fail(std::string message);

  std::vector<std::string> warnings(std::size_t skipped = 0) const;
  std::string failure() const;

 private:
  mutable std::mutex mutex_;
  std::vector<std::string> warnings_;
  std::vector<std::string>* diverted_ = nullptr;
  std::string failure_;
};

}  // namespace pufstation::daemon
