#pragma once

#include "sim/physics/chip.hpp"
#include "sim/physics/hbn/wiring.hpp"

namespace pufstation::sim::hbn {

inline constexpr std::uint32_t kTaps = 20;

// What all chips of a design share. These values are fitted to published entropy and error
// figures (docs/hbn.md); they are not constants of any device. Times are in nanoseconds.
struct Process {
  HbnWiring wiring;
  std::uint64_t layout_seed;
  double shortest_link;
  double longest_link;
  double timing_spread;     // between chips, relative
  double threshold_spread;  // between chips
  double noise;             // a node's stationary standard deviation at 25 C
};

Process fitted_process(HbnWiring wiring);

// One XOR gate with its multiplexer and capture register. Logic levels are -1 and +1.
struct Gate {
  HbnNodeInputs inputs;
  std::array<double, 3> link_delays;
  double time_constant;
  double threshold;
  double release_skew;
  double capture_skew;
};

// One chip at one temperature, in physical units.
struct Circuit {
  std::vector<Gate> gates;
  std::array<double, kTaps> tap_times;
  double noise;
};

Circuit make_circuit(std::uint32_t nodes, const Process& process, const ChipConditions& conditions);

}  // namespace pufstation::sim::hbn
