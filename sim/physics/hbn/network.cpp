#include "sim/physics/hbn/network.hpp"

#include <algorithm>
#include <cmath>

namespace pufstation::sim::hbn {
namespace {

constexpr double kOne = 1 << kFractionBits;
// The product of three full levels, after two multiplications that drop kFractionBits each.
constexpr double kFullLevelInHistory = kFullLevel << kLevelShift;
constexpr double kFullProduct =
    kFullLevelInHistory * kFullLevelInHistory * kFullLevelInHistory / (kOne * kOne);
// The rarest kicks that 16-bit draws can make. Quieter settings get these, never silence.
constexpr double kLeastNoiseVariance = 1.0 / 8192;

std::int32_t to_fixed_steps(double nanoseconds) {
  return static_cast<std::int32_t>(std::lround(nanoseconds / kStepNanoseconds * kOne));
}
Coefficient fraction(double value) { return Coefficient(std::min(value * kOne, kOne - 1)); }

double state_scale(const Gate& gate) {
  return 2 * (kFullLevel + 1) * gate.time_constant / kStepNanoseconds;
}
double relaxation(const Gate& gate) { return -std::expm1(-kStepNanoseconds / gate.time_constant); }
// Step n spans n to n + 1, so it reads its inputs half a step later than n less the delay.
double lag(double link_delay) { return link_delay / kStepNanoseconds - 0.5; }

// The h for which uniform(-h, h) has this variance after rounding to integers. Noise is only a few
// units wide, so sqrt(3 variance) would be too loud at the usual level and silent below h = 1/2.
double half_width_for(double variance) {
  const double peak = std::ceil(std::sqrt(0.25 + 3 * variance) - 0.5);
  const double smaller_squares = (peak - 1) * peak * (2 * peak - 1) / 6;
  return (peak * peak * (peak - 0.5) - smaller_squares) / (peak * peak - variance);
}

double noise_half_width(const Gate& gate, double noise) {
  if (noise == 0) return 0;
  // A kick comes before its block's first step, which already takes a part of it away.
  const double stationary = noise * state_scale(gate);
  const double keep = 1 - relaxation(gate);
  const double variance = stationary * stationary * kStepsPerBlock * (1 / (keep * keep) - 1);
  return half_width_for(std::max(variance, kLeastNoiseVariance));
}

Node make_node(const Gate& gate, double noise, const Network& network) {
  const double scale = state_scale(gate);
  const double pull = relaxation(gate) * scale;
  Node node{.keep = fraction(1 - relaxation(gate)),
            .gain = fraction(pull / kFullProduct),
            .offset = Coefficient(-pull * gate.threshold),
            .noise_share =
                fraction(noise_half_width(gate, noise) / std::max<double>(network.noise_bound, 1)),
            .capture_skew = to_fixed_steps(gate.capture_skew),
            .release_time = to_fixed_steps(gate.release_skew),
            .state_at_0 = static_cast<std::int16_t>(std::lround(scale * (-1 - gate.threshold))),
            .state_at_1 = static_cast<std::int16_t>(std::lround(scale * (1 - gate.threshold)))};
  for (std::size_t link = 0; link < node.links.size(); ++link) {
    const double steps = lag(gate.link_delays[link]);
    const auto whole_steps = static_cast<std::int32_t>(std::ceil(steps));
    const auto input = static_cast<std::int32_t>(gate.inputs[link]);
    node.links[link] = {input * network.slots_per_node + network.longest_lag - whole_steps,
                        fraction(whole_steps - steps)};
  }
  return node;
}

}  // namespace

Coefficient::Coefficient(double value)
    : twice(0x10001U * static_cast<std::uint16_t>(std::lround(value))) {}

Network::Network(const Circuit& circuit) {
  double longest_link = 0;
  double widest_noise = 0;
  for (const Gate& gate : circuit.gates) {
    longest_link = std::max(longest_link, std::ranges::max(gate.link_delays));
    widest_noise = std::max(widest_noise, noise_half_width(gate, circuit.noise));
    longest_capture_skew = std::max(longest_capture_skew, to_fixed_steps(gate.capture_skew));
  }
  longest_lag = static_cast<std::int32_t>(std::ceil(lag(longest_link)));
  // Odd, so that the nodes spread over all cache sets.
  slots_per_node = (longest_lag + 1 + kStepsPerBlock) | 1;
  noise_bound = static_cast<std::int16_t>(std::ceil(widest_noise));
  std::ranges::transform(circuit.tap_times, tap_times.begin(), to_fixed_steps);
  nodes.reserve(circuit.gates.size());
  for (const Gate& gate : circuit.gates) nodes.push_back(make_node(gate, circuit.noise, *this));
}

}  // namespace pufstation::sim::hbn
