#include "host/store/database.hpp"

#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "host/base/error.hpp"
#include "host/store/file_lock.hpp"

namespace pufstation::store {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kApplicationId = 0x50554653;  // "PUFS"

struct MigrationScript {
  int version;
  const char* sql;
};

constexpr MigrationScript kMigrations[] = {
#include "db/migrations.inc"
};

fs::path beside(const fs::path& path, std::string_view suffix) { return fs::path(path) += suffix; }

// 0 for a database that holds nothing yet.
std::int64_t version_of(Database& database) {
  Statement row = database.query(
      "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
      "FROM pragma_application_id, pragma_user_version");
  row.step();
  const std::int64_t version = row.integer(1);
  if (row.integer(0) == 0 && version == 0 && row.integer(2) == 0) return 0;
  if (row.integer(0) != kApplicationId) {
    throw BadInput("{} is not a pufstation database; name another file", database.path().string());
  }
  if (version > schema_version()) {
    throw BadInput("{} has schema version {}, and this program knows up to {}; upgrade pufstation",
                   database.path().string(), version, schema_version());
  }
  return version;
}

void migrate(Database& database) {
  Transaction transaction(database);
  const std::int64_t version = version_of(database);
  for (const MigrationScript& script : kMigrations) {
    if (script.version > version) database.run_script(script.sql);
  }
  database.run_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                  kApplicationId, schema_version()));
  transaction.commit();
}

Database empty_database(const fs::path& path) {
  Database database(path, ":memory:", SQLITE_OPEN_READWRITE);
  migrate(database);
  return database;
}

// The log of a write-ahead database needs a writable folder, unless SQLite knows that there is
// none.
Database connect(const fs::path& path, bool has_log) {
  if (has_log || ::access(path.parent_path().c_str(), W_OK) == 0) {
    return {path, path.string(), SQLITE_OPEN_READWRITE};
  }
  std::string uri = "file:";
  for (const unsigned char letter : path.string()) uri += fmt::format("%{:02X}", letter);
  return {path, uri + "?immutable=1", SQLITE_OPEN_READONLY | SQLITE_OPEN_URI};
}

void create_file(const fs::path& path) {
  // Not open(): closing any descriptor of a file drops the locks that SQLite holds on it.
  if (::mknod(path.c_str(), S_IFREG | S_IRUSR | S_IWUSR, 0) != 0 && errno != EEXIST) {
    throw BadInput("cannot create {}: {}; choose another place with --db", path.string(),
                   std::strerror(errno));
  }
}

void initialise(Database& database) {
  // SQLite does not queue those who switch to write-ahead logging at the same moment.
  const FileLock alone = FileLock::wait_for(beside(database.path(), "-new.lock"));
  fs::permissions(database.path(), fs::perms::owner_read | fs::perms::owner_write);
  database.run_script("PRAGMA page_size = 8192; PRAGMA journal_mode = WAL");
}

}  // namespace

int schema_version() { return std::end(kMigrations)[-1].version; }

Database open_database(const fs::path& given_path, Access access) {
  const fs::path path = fs::weakly_canonical(fs::absolute(given_path));
  if (!fs::exists(path)) {
    if (access == Access::kRead) return empty_database(path);
    create_file(path);
  }
  const bool has_log = fs::exists(beside(path, "-wal"));
  Database database = connect(path, has_log);
  // Until the file is known to be ours, closing must not fold someone else's log into it.
  sqlite3_db_config(database.handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, int{has_log}, nullptr);
  const std::int64_t version = version_of(database);
  sqlite3_db_config(database.handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);

  if (version == 0 && access == Access::kRead) return empty_database(path);
  if (version == 0) initialise(database);
  database.run_script(
      "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = FAST;"
      "PRAGMA journal_size_limit = 67108864");
  if (version < schema_version()) migrate(database);
  // A reader streams, so a small cache that stays in the processor's own is the fastest.
  if (access == Access::kRead)
    database.run_script("PRAGMA query_only = ON; PRAGMA cache_size = 48");
  return database;
}

void require_space(const fs::path& path, double bytes) {
  std::error_code unknown;
  const fs::space_info space = fs::space(fs::absolute(path).parent_path(), unknown);
  const auto available = static_cast<double>(space.available);
  if (!unknown && bytes > available) {
    throw BadInput(
        "this needs about {:.2f} GB and the disk of {} has {:.2f} GB free; take less, or choose "
        "another disk with --db",
        bytes / 1e9, path.string(), available / 1e9);
  }
}

}  // namespace pufstation::store
