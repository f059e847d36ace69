#pragma once

#include "host/store/sqlite.hpp"

namespace pufstation::store {

enum class Access {
  kRead,   // a missing file reads as an empty database, and is not created
  kWrite,  // a missing file is created, readable by its owner only
};

int schema_version();

// Refuses, untouched, a file that is not ours or is from a newer version.
Database open_database(const std::filesystem::path& path, Access access);

// Throws BadInput unless the database's disk has room for `bytes` more.
void require_space(const std::filesystem::path& path, double bytes);

}  // namespace pufstation::store
