#pragma once

#include "sim/physics/hbn/circuit.hpp"

namespace pufstation::sim::hbn {

// The step acts as an extra low-pass, so it is part of the model: changing it needs a new fit.
inline constexpr double kStepNanoseconds = 0.05;
// No link is shorter than this less half a step, so a node can take this many steps at a time.
inline constexpr int kStepsPerBlock = 4;
// Fractions and times (in steps) have this many binary places.
inline constexpr int kFractionBits = 15;
// A node's state is scaled so that a clean edge crosses zero at 2 * kFullLevel a step. Clamped to
// kFullLevel it is then the mean logic level over the step, and keeps the edge's exact time.
inline constexpr std::int16_t kFullLevel = 1023;
inline constexpr int kLevelShift = 4;  // from that scale to the 14 binary places of the history

// A 16-bit constant, held twice because x86 broadcasts 32 bits from memory for free.
struct Coefficient {
  Coefficient() = default;
  explicit Coefficient(double value);
  std::uint32_t twice = 0;
};

struct Link {
  std::int32_t slot;   // in the history, of the earlier of the two levels that step 0 reads
  Coefficient weight;  // of the later one
};

// Each step, state = keep * state + gain * (product of the links) + offset. Each block, which is
// shorter than the time constant, adds the noise of all its steps at once.
struct Node {
  std::array<Link, 3> links;
  Coefficient keep;
  Coefficient gain;
  Coefficient offset;
  Coefficient noise_share;  // of Network::noise_bound
  std::int32_t capture_skew;
  std::int32_t release_time;
  std::int16_t state_at_0;
  std::int16_t state_at_1;
};

// A circuit in 16-bit fixed point, which gives the same bits on every instruction set.
//
// Node i's level at step n has history slot i * slots_per_node + longest_lag + n. As time passes,
// each node overwrites only expired levels of the next, so no index ever wraps.
struct Network {
  explicit Network(const Circuit& circuit);

  std::vector<Node> nodes;
  std::array<std::int32_t, kTaps> tap_times{};
  std::int32_t longest_capture_skew = 0;
  std::int32_t longest_lag = 0;
  std::int32_t slots_per_node = 0;
  std::int16_t noise_bound = 0;  // 0 without noise
};

}  // namespace pufstation::sim::hbn
