#pragma once

#include <string>

#include "host/base/link_errors.hpp"
#include "host/bits/responses.hpp"

// The self-test's verdicts on what a board answered. All readouts here are single evaluations, in
// two rounds.
namespace pufstation::bringup {

enum class Verdict { kPass, kWarn, kFail };

struct Check {
  std::string name;
  Verdict verdict = Verdict::kPass;
  std::string finding;
  std::string advice;  // empty on a pass
};

double share_of_ones(const Readouts& readouts);
// The share of bits that differ between the two rounds.
double share_of_noise(const Readouts& readouts);

Check check_link(const LinkErrors& errors, std::uint64_t bytes_sent);

// `per_tap` answers the all-0 and the all-1 challenge, which an XOR network never leaves.
Check check_fixed_points(std::span<const Readouts> per_tap);
// `per_tap` answers `challenges`, from tap 1.
Check check_noise_against_delay(std::span<const Readouts> per_tap, const BitMatrix& challenges);

// `per_chain` answers random challenges. `tunable` says whether calibration could help.
Check check_stuck_bits(std::span<const Readouts> per_chain, bool tunable);
Check check_bias(std::span<const Readouts> per_chain, bool tunable);
Check check_noise(std::span<const Readouts> per_chain);
Check check_settling(std::uint64_t unsettled, std::uint64_t evaluations);

}  // namespace pufstation::bringup
