#pragma once

#include "host/enroll/spread.hpp"
#include "host/store/enrollments.hpp"

namespace pufstation::enroll {

// From this many chips on, a fleet's own distances stand alone.
inline constexpr std::size_t kChipsForMeasuredFigures = 50;

// How close an impostor comes to an enrolled chip, at the unfavourable end of what is known.
struct Evidence {
  std::size_t chips = 0;
  Spread other_chip;
  Spread fleet_guess;  // for every bit, the value that most other chips give

  // With fewer chips the figures are assumed ones, or the measured ones where those are worse.
  bool is_measured() const { return chips >= kChipsForMeasuredFigures; }
};

// `surveys` are chips' responses to the same challenges.
Evidence weigh_evidence(const Settings& settings, std::span<const Responses> surveys);
Evidence load_evidence(store::Database& database, const store::Scheme& scheme);

}  // namespace pufstation::enroll
