#pragma once

#include "host/daemon/call.hpp"

namespace pufstation::daemon {

// Not even --force may replace the database, or the journal files beside it.
inline void require_apart_from_database(const std::vector<std::filesystem::path>& outputs,
                                        const Call& call) {
  std::error_code absent;
  const std::string database = weakly_canonical(call.database_path, absent);
  for (const std::filesystem::path& output : outputs) {
    const std::string place = weakly_canonical(output, absent);
    if (place == database || place == database + "-wal" || place == database + "-shm") {
      throw BadInput("{} belongs to the database; choose another name", output.string());
    }
  }
}

}  // namespace pufstation::daemon
