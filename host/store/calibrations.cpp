#include "host/store/calibrations.hpp"

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/store/checksum.hpp"

namespace pufstation::store {
namespace {

// These two take a whole row of their table.
Calibration calibration_in(const Statement& row) {
  std::string serial;
  std::string image;
  Calibration found;
  std::int64_t checksum = 0;
  row.read(serial, image, found.tuning, found.fingerprint, checksum);
  if (checksum != checksum_values(serial, image, found.tuning, found.fingerprint)) {
    throw Failure("the calibration of {} is damaged; run 'check --repair', then 'calibrate' on it",
                  printable(serial));
  }
  return found;
}

std::uint32_t delay_in(const Statement& row) {
  if (row.integer(3) != checksum_values(row.text(0), row.text(1), row.integer(2))) {
    throw Failure("the best delay of image {} is damaged; run 'check --repair', then 'tune-delay'",
                  printable(row.text(0)));
  }
  return row.integer(2);
}

// Calls use(table, rowid, message).
void for_each_damaged(Database& database, const auto& use) {
  const auto check = [&](std::string_view table, const auto& read) {
    constexpr int kRowid = 6;
    for (Statement rows = database.query(fmt::format("SELECT *, rowid FROM {}", table));
         rows.step();) {
      try {
        read(rows);
      } catch (const Failure& damage) {
        use(table, rows.integer(kRowid), damage.what());
      }
    }
  };
  check("tunings", calibration_in);
  check("best_delays", delay_in);
}

}  // namespace

Calibration find_calibration(Database& database, std::string_view serial, std::string_view image) {
  Statement row =
      database.query("SELECT * FROM tunings WHERE serial = ? AND image = ?", serial, image);
  return row.step() ? calibration_in(row) : Calibration{};
}

void save_calibration(Database& database, std::string_view serial, std::string_view image,
                      const Calibration& calibration) {
  const auto& [tuning, fingerprint] = calibration;
  database.execute("REPLACE INTO tunings VALUES (?, ?, ?, ?, ?, ?)", serial, image, tuning,
                   fingerprint, checksum_values(serial, image, tuning, fingerprint), now_utc());
}

std::uint32_t default_delay(Database& database, std::string_view image, const PufSpec& puf) {
  Statement row =
      database.query("SELECT * FROM best_delays WHERE image = ? AND puf = ?", image, puf.name);
  return row.step() ? delay_in(row) : puf.default_delay;
}

void save_best_delay(Database& database, std::string_view image, std::string_view puf_name,
                     std::uint32_t delay, std::string_view run_name) {
  database.execute("REPLACE INTO best_delays VALUES (?, ?, ?, ?, ?, ?)", image, puf_name, delay,
                   checksum_values(image, puf_name, delay), run_name, now_utc());
}

std::vector<std::string> check_calibrations(Database& database) {
  std::vector<std::string> errors;
  for_each_damaged(database, [&](auto, auto, const char* error) { errors.emplace_back(error); });
  return errors;
}

void drop_damaged_calibrations(Database& database) {
  for_each_damaged(database, [&](std::string_view table, std::int64_t row, const char*) {
    database.execute(fmt::format("DELETE FROM {} WHERE rowid = ?", table), row);
  });
}

void merge_calibrations(Database& target, Database& source,
                        const std::function<bool(ByteSpan, ByteSpan)>& is_same_chip) {
  if (const auto errors = check_calibrations(source); !errors.empty()) {
    throw Failure("nothing was merged, as in {} {}", source.path().string(), errors.front());
  }
  for (Statement row = source.query("SELECT * FROM tunings"); row.step();) {
    const Calibration ours = find_calibration(target, row.text(0), row.text(1));
    if (!ours.tuning.empty() && !is_same_chip(ours.fingerprint, row.blob(3))) continue;
    target.execute(
        "REPLACE INTO tunings SELECT ?1, ?2, ?3, ?4, ?5, ?6 WHERE NOT EXISTS "
        "(SELECT 1 FROM tunings WHERE serial = ?1 AND image = ?2 AND created_at >= ?6)",
        row.text(0), row.text(1), row.blob(2), row.blob(3), row.integer(4), row.text(5));
  }
  for (Statement row = source.query("SELECT * FROM best_delays"); row.step();) {
    target.execute(
        "REPLACE INTO best_delays SELECT ?1, ?2, ?3, ?4, ?5, ?6 WHERE NOT EXISTS "
        "(SELECT 1 FROM best_delays WHERE image = ?1 AND puf = ?2 AND created_at >= ?6)",
        row.text(0), row.text(1), row.integer(2), row.integer(3), row.text(4), row.text(5));
  }
}

}  // namespace pufstation::store
