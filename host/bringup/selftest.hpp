#pragma once

#include "host/acquire/rack.hpp"
#include "host/bringup/checks.hpp"

namespace pufstation::bringup {

// What the self-test found on one board. A board that failed on the way has fewer checks.
struct Findings {
  struct Tap {
    double ones = 0;
    double noise = 0;
  };

  std::vector<Check> checks;
  std::vector<Tap> taps;  // from tap 1
};

// Sends about `bytes` of challenges faster than the boards can answer, and judges the losses.
std::vector<Findings> soak_links(acquire::Rack& rack, const PufSpec& puf, std::uint64_t bytes,
                                 Progress& progress);

// Tests each of the PUF's `puf.chains` chains alone, under the boards' `tunings`.
std::vector<Findings> examine_puf(acquire::Rack& rack, const PufSpec& puf,
                                  const std::vector<Tuning>& tunings, Progress& progress);

}  // namespace pufstation::bringup
