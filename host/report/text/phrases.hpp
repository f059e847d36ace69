#pragma once

#include <fmt/core.h>

#include "host/base/wording.hpp"
#include "proto/common.pb.h"

// Wording that several results share.
namespace pufstation::report {

// "0.8620", or "-" if it is not defined.
std::string figure(bool is_defined, double value, int decimals = 4);
// "0.8610 to 0.8630".
std::string interval(const api::Interval& range, int decimals = 4);
// "45 s", "12 min", "3.5 h".
std::string duration(double seconds);
// " (simulated)", or nothing.
std::string simulated_mark(bool simulated);

// The lines that open every analysis: which data it is, and whether it is simulated.
std::string describe(const api::Provenance& provenance);

}  // namespace pufstation::report
