#pragma once

#include <fmt/core.h>

#include "proto/common.pb.h"

// Wording that several results share.
namespace pufstation::report {

// "1,234,567".
std::string grouped(std::uint64_t number);
// "1 board", "2,000 boards".
std::string counted(std::uint64_t number, std::string_view noun);
// "0.8620", or "-" if it is not defined.
std::string figure(bool is_defined, double value, int decimals = 4);
// "0.8610 to 0.8630".
std::string interval(const api::Interval& range, int decimals = 4);
// "45 s", "12 min", "3.5 h".
std::string duration(double seconds);

// The lines that open every analysis: which data it is, and whether it is simulated.
std::string describe(const api::Provenance& provenance);

}  // namespace pufstation::report
