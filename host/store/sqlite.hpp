#pragma once

#include <chrono>
#include <concepts>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "host/base/progress.hpp"
#include "host/bits/bit_matrix.hpp"

struct sqlite3;
struct sqlite3_stmt;

// A thin layer over SQLite's C interface. Every error becomes a Failure that names the file.
namespace pufstation::store {

class Statement {
 public:
  Statement(sqlite3* connection, std::string_view sql);

  // Starts afresh with these parameters. Text and Bytes are copied; a ByteSpan must outlive step().
  template <class... Values>
  Statement& bind(const Values&... values) {
    reset();
    [[maybe_unused]] int index = 0;
    (bind_one(++index, values), ...);
    return *this;
  }
  // True while there is a row.
  bool step();
  // Ends the statement's read of the database.
  void reset();

  bool is_null(int column) const;
  std::int64_t integer(int column) const;
  double real(int column) const;
  std::string text(int column) const;
  ByteSpan blob(int column) const;  // valid until the next step

  // Reads the row's columns, from the first, into `values`.
  template <class... Values>
  void read(Values&... values) const {
    int column = 0;
    (read_one(column++, values), ...);
  }

 private:
  void bind_one(int index, std::nullopt_t);
  void bind_integer(int index, std::int64_t value);
  void bind_one(int index, std::integral auto value) {
    bind_integer(index, static_cast<std::int64_t>(value));
  }
  void bind_one(int index, double value);
  void bind_one(int index, std::string_view value);
  void bind_one(int index, ByteSpan value);
  void bind_one(int index, const Bytes& value);
  void bind_one(int index, const std::vector<std::int8_t>& value);
  template <class Value>
  void bind_one(int index, const std::optional<Value>& value) {
    value ? bind_one(index, *value) : bind_one(index, std::nullopt);
  }

  template <std::integral Value>
  void read_one(int column, Value& value) const {
    value = static_cast<Value>(integer(column));
  }
  void read_one(int column, double& value) const { value = real(column); }
  void read_one(int column, std::string& value) const { value = text(column); }
  template <class Byte>
  void read_one(int column, std::vector<Byte>& value) const {
    const ByteSpan bytes = blob(column);
    value.assign(bytes.begin(), bytes.end());
  }
  template <class Value>
  void read_one(int column, std::optional<Value>& value) const {
    value.reset();
    if (!is_null(column)) read_one(column, value.emplace());
  }

  void check(int code) const;

  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

// One connection, for one thread at a time. database.hpp opens it.
class Database {
 public:
  Database(std::filesystem::path path, const std::string& name_for_sqlite, int flags);

  const std::filesystem::path& path() const { return path_; }
  sqlite3* handle() const { return connection_.get(); }

  template <class... Values>
  Statement query(std::string_view sql, const Values&... values) {
    Statement statement(handle(), sql);
    statement.bind(values...);
    return statement;
  }
  template <class... Values>
  void execute(std::string_view sql, const Values&... values) {
    query(sql, values...).step();
  }
  // The first column of the first row; 0 if there is none.
  template <class... Values>
  std::int64_t integer(std::string_view sql, const Values&... values) {
    Statement statement = query(sql, values...);
    return statement.step() ? statement.integer(0) : 0;
  }
  // The wait is cut short once `job` is asked to stop.
  void queue_behind_writers_for(std::chrono::milliseconds longest, const Progress* job = nullptr);
  void run_script(const std::string& sql);
  std::int64_t last_id() const;

 private:
  struct Queueing {
    std::chrono::milliseconds longest{};
    const Progress* job = nullptr;
  };

  std::filesystem::path path_;
  std::unique_ptr<Queueing> queueing_ = std::make_unique<Queueing>();  // SQLite keeps its address
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

// Holds the database's one write lock. Rolls back unless committed; a commit is durable.
class Transaction {
 public:
  explicit Transaction(Database& database);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit();

 private:
  Database& database_;
  bool open_ = true;
};

// The time as every table writes it: "2027-01-02T15:04:05.678Z". Merges order by it.
std::string now_utc();

}  // namespace pufstation::store
