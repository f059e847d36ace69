#pragma once

#include <map>
#include <tuple>

#include "host/enroll/evidence.hpp"

namespace pufstation::enroll {

struct Targets {
  double false_accept = 0x1p-64;
  double false_reject = 1e-6;
  // Error that a change of temperature, voltage or age may add to what enrollment measured.
  double drift = 0.02;
};

// One attempt: so many challenges, accepted if at most so many bits differ.
struct Plan {
  // If false, this is the longest attempt allowed, at the best false-accept rate that it reaches.
  bool meets_targets = false;
  std::size_t challenges = 0;
  std::size_t bits = 0;
  std::size_t most_differing = 0;
  double false_accept = 1;
  double false_reject = 1;

  double threshold() const { return static_cast<double>(most_differing) / bits; }
};

// The shortest attempt that meets both rates, with the highest threshold that keeps impostors out.
Plan plan_attempt(const Spread& genuine, std::span<const Spread> impostors,
                  std::size_t response_bits, const Targets& targets);

// Plans attempts for the chips of one scheme, each from its own error and bias.
class Policy {
 public:
  Policy(const Evidence& evidence, std::size_t response_bits, const Targets& targets)
      : evidence_(evidence), response_bits_(response_bits), targets_(targets) {}

  const Evidence& evidence() const { return evidence_; }
  const Plan& plan_for(const store::ChipFigures& chip);

 private:
  Evidence evidence_;
  std::size_t response_bits_;
  Targets targets_;
  std::map<std::tuple<double, double, double>, Plan> plans_;
};

// For comparing one signature of `bits` bits with those of `chips` chips. Its false_accept is the
// chance that an unknown chip matches any of them.
Plan plan_identification(const Evidence& evidence, std::size_t bits, std::size_t chips);

}  // namespace pufstation::enroll
