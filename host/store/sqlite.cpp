#include "host/store/sqlite.hpp"

#include <fmt/chrono.h>
#include <sqlite3.h>

#include <thread>

#include "host/base/error.hpp"

namespace pufstation::store {
namespace {

[[noreturn]] void fail(sqlite3* connection) {
  const char* name = sqlite3_db_filename(connection, "main");
  const std::string_view file = name == nullptr ? "the database" : name;
  const char* cause = sqlite3_errmsg(connection);
  switch (sqlite3_errcode(connection)) {
    case SQLITE_NOTADB:
      throw BadInput("{} is not a pufstation database; name another file", file);
    case SQLITE_BUSY:
      throw Failure("another program is holding {}; let it finish, then try again", file);
    case SQLITE_FULL:
    case SQLITE_IOERR:
      throw Failure("cannot use {} ({}); free some space, or check the disk and its quota", file,
                    cause);
    case SQLITE_CORRUPT:
      throw Failure("{} is damaged; see 'pufstation check', or restore a copy", file);
    case SQLITE_READONLY:
      throw Failure("{} is read-only; check its permissions, or choose another with --db", file);
    default:
      throw Failure("{}: {}", file, cause);
  }
}

}  // namespace

Statement::Statement(sqlite3* connection, std::string_view sql)
    : statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(connection, sql.data(), static_cast<int>(sql.size()), &prepared,
                         nullptr) != SQLITE_OK) {
    fail(connection);
  }
  statement_.reset(prepared);
}

void Statement::check(int code) const {
  if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE) {
    fail(sqlite3_db_handle(statement_.get()));
  }
}

bool Statement::step() {
  const int code = sqlite3_step(statement_.get());
  check(code);
  return code == SQLITE_ROW;
}

void Statement::reset() { sqlite3_reset(statement_.get()); }

bool Statement::is_null(int column) const {
  return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL;
}

std::int64_t Statement::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

double Statement::real(int column) const { return sqlite3_column_double(statement_.get(), column); }

std::string Statement::text(int column) const {
  const ByteSpan bytes = blob(column);
  return {bytes.begin(), bytes.end()};
}

ByteSpan Statement::blob(int column) const {
  const void* bytes = sqlite3_column_blob(statement_.get(), column);
  return {static_cast<const std::uint8_t*>(bytes),
          static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

void Statement::bind_one(int index, std::nullopt_t) {
  check(sqlite3_bind_null(statement_.get(), index));
}

void Statement::bind_integer(int index, std::int64_t value) {
  check(sqlite3_bind_int64(statement_.get(), index, value));
}

void Statement::bind_one(int index, double value) {
  check(sqlite3_bind_double(statement_.get(), index, value));
}

// SQLite takes a null pointer for NULL, so empty text and blobs point at "".
void Statement::bind_one(int index, std::string_view value) {
  check(sqlite3_bind_text64(statement_.get(), index, value.empty() ? "" : value.data(),
                            value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind_one(int index, ByteSpan value) {
  const void* bytes = value.empty() ? static_cast<const void*>("") : value.data();
  check(sqlite3_bind_blob64(statement_.get(), index, bytes, value.size(), SQLITE_STATIC));
}

void Statement::bind_one(int index, const Bytes& value) {
  const void* bytes = value.empty() ? static_cast<const void*>("") : value.data();
  check(sqlite3_bind_blob64(statement_.get(), index, bytes, value.size(), SQLITE_TRANSIENT));
}

void Statement::bind_one(int index, const std::vector<std::int8_t>& value) {
  bind_one(index, Bytes(value.begin(), value.end()));
}

Database::Database(std::filesystem::path path, const std::string& name_for_sqlite, int flags)
    : path_(std::move(path)), connection_(nullptr, sqlite3_close_v2) {
  sqlite3* opened = nullptr;
  const int code =
      sqlite3_open_v2(name_for_sqlite.c_str(), &opened, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(opened);
  if (code != SQLITE_OK) {
    throw BadInput("cannot open {}; check that it is a file that you may read", path_.string());
  }
  queue_behind_writers_for(std::chrono::seconds(20));
}

void Database::queue_behind_writers_for(std::chrono::milliseconds longest, const Progress* job) {
  *queueing_ = {longest, job};
  const auto keeps_waiting = [](void* state, int pauses) -> int {
    constexpr std::chrono::milliseconds kPause(2);
    constexpr std::chrono::milliseconds kLongestWhenStopping(2000);
    const Queueing& queueing = *static_cast<const Queueing*>(state);
    const bool is_stopping = queueing.job != nullptr && queueing.job->stop_requested();
    if (pauses * kPause >= (is_stopping ? kLongestWhenStopping : queueing.longest)) return 0;
    std::this_thread::sleep_for(kPause);
    return 1;
  };
  sqlite3_busy_handler(handle(), keeps_waiting, queueing_.get());
}

void Database::run_script(const std::string& sql) {
  if (sqlite3_exec(handle(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) fail(handle());
}

std::int64_t Database::last_id() const { return sqlite3_last_insert_rowid(handle()); }

Transaction::Transaction(Database& database) : database_(database) {
  database_.run_script("BEGIN IMMEDIATE");
}

Transaction::~Transaction() {
  if (open_) sqlite3_exec(database_.handle(), "ROLLBACK", nullptr, nullptr, nullptr);
}

void Transaction::commit() {
  database_.run_script("COMMIT");
  open_ = false;
}

std::string now_utc() {
  const auto now = std::chrono::system_clock::now();
  const auto milliseconds = now.time_since_epoch() / std::chrono::milliseconds(1);
  return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(std::time_t{milliseconds / 1000}),
                     milliseconds % 1000);
}

}  // namespace pufstation::store
