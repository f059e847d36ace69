#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pufstation {

// A PUF design with every choice made. sim/physics/catalog makes one from a user's flags.
struct PufSpec {
  std::string name;         // "hbn"; empty for imported data
  std::uint8_t fabric = 0;  // its wire::kFabric... number
  std::uint8_t variant = 0;
  std::uint32_t challenge_bits = 0;
  std::uint32_t response_bits = 0;
  std::uint32_t chains = 1;  // the XOR width
  std::uint32_t taps = 0;    // 0 for a PUF without delays
  std::uint32_t default_delay = 0;
  // Whatever else defines the design, in a form that only its own model reads.
  std::string shape;
  // For people: "4-XOR Arbiter, 64 stages".
  std::string description;

  bool operator==(const PufSpec&) const = default;
};

// How each challenge is measured.
struct Settings {
  PufSpec puf;
  std::uint32_t votes = 1;  // 0 in imported data, where it is not known
  std::uint32_t rounds = 1;
  std::vector<std::uint32_t> delays = {0};  // ascending; {0} for a PUF without delays
  std::uint32_t settle_cycles = 0;          // 0 is the fabric's default
  std::uint32_t first_chain = 0;            // lets calibration look at one chain alone

  bool operator==(const Settings&) const = default;
};

// One board's Arbiter calibration: signed tuning steps for chain 0, 1, ... Missing chains are 0.
// A positive step adds to the delay difference, and so makes the response 0 more likely.
using Tuning = std::vector<std::int8_t>;

}  // namespace pufstation
