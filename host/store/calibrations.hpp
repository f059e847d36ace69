#pragma once

#include <functional>

#include "host/base/settings.hpp"
#include "host/store/sqlite.hpp"

// Settings that were found by measuring, kept for the image on which they hold. Reading a damaged
// one throws Failure.
namespace pufstation::store {

struct Calibration {
  Tuning tuning;
  Bytes fingerprint;  // of the chip, so tuned
};

// Empty if the board has not been calibrated with this image.
Calibration find_calibration(Database& database, std::string_view serial, std::string_view image);
void save_calibration(Database& database, std::string_view serial, std::string_view image,
                      const Calibration& calibration);

// What tune-delay chose for this image, or else the PUF's own default.
std::uint32_t default_delay(Database& database, std::string_view image, const PufSpec& puf);
void save_best_delay(Database& database, std::string_view image, std::string_view puf_name,
                     std::uint32_t delay, std::string_view run_name);

// A line for each damaged one.
std::vector<std::string> check_calibrations(Database& database);
void drop_damaged_calibrations(Database& database);

// Of two for one chip or image, the later stays. `target` keeps that of another chip under the same
// name, as ports give the same names at every station.
void merge_calibrations(Database& target, Database& source,
                        const std::function<bool(ByteSpan, ByteSpan)>& is_same_chip);

}  // namespace pufstation::store
