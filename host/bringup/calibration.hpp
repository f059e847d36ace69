#pragma once

#include "host/acquire/rack.hpp"

// Routing makes one path of an Arbiter chain longer than the other, which biases its responses.
// Calibration finds the tuning steps that make ones and zeros equally likely again.
namespace pufstation::bringup {

inline constexpr std::size_t kCalibrationChallenges = 1024;

struct ChainCalibration {
  std::int8_t steps = 0;
  // On challenges that the search did not use.
  double ones_before = 0;
  double ones_after = 0;

  bool balanced() const;
};

// Searches steps in [-range, range] for the first `chains` chains, on all boards at once.
// The result is indexed by board and chain, and means nothing for a board that failed.
std::vector<std::vector<ChainCalibration>> calibrate(acquire::Rack& rack, const PufSpec& arbiter,
                                                     std::uint32_t chains, int range,
                                                     Progress& progress);

}  // namespace pufstation::bringup
