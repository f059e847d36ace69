#include "host/store/calibrations.hpp"

namespace pufstation::store {

Calibration find_calibration(Database& database, std::string_view serial, std::string_view image) {
  Statement row = database.query(
      "SELECT steps, fingerprint FROM tunings WHERE serial = ? AND image = ?", serial, image);
  Calibration calibration;
  if (row.step()) row.read(calibration.tuning, calibration.fingerprint);
  return calibration;
}

void save_calibration(Database& database, std::string_view serial, std::string_view image,
                      const Calibration& calibration) {
  database.execute("REPLACE INTO tunings VALUES (?, ?, ?, ?, ?)", serial, image, calibration.tuning,
                   calibration.fingerprint, now_utc());
}

std::uint32_t default_delay(Database& database, std::string_view image, const PufSpec& puf) {
  Statement row =
      database.query("SELECT delay FROM best_delays WHERE image = ? AND puf = ?", image, puf.name);
  return row.step() ? row.integer(0) : puf.default_delay;
}

void save_best_delay(Database& database, std::string_view image, std::string_view puf_name,
                     std::uint32_t delay, std::string_view run_name) {
  database.execute("REPLACE INTO best_delays VALUES (?, ?, ?, ?, ?)", image, puf_name, delay,
                   run_name, now_utc());
}

void merge_calibrations(Database& target, Database& source) {
  for (Statement row = source.query("SELECT * FROM tunings"); row.step();) {
    target.execute("INSERT OR IGNORE INTO tunings VALUES (?, ?, ?, ?, ?)", row.text(0), row.text(1),
                   row.blob(2), row.blob(3), row.text(4));
  }
  for (Statement row = source.query("SELECT * FROM best_delays"); row.step();) {
    target.execute("INSERT OR IGNORE INTO best_delays VALUES (?, ?, ?, ?, ?)", row.text(0),
                   row.text(1), row.integer(2), row.text(3), row.text(4));
  }
}

}  // namespace pufstation::store
