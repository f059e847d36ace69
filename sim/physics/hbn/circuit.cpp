#include "sim/physics/hbn/circuit.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/random.hpp"

namespace pufstation::sim::hbn {
namespace {

constexpr double kTapDelay = 0.5;
constexpr double kTimeConstant = 0.25;
constexpr double kLongestSkew = 0.1;
constexpr double kRoomCelsius = 25;
constexpr double kZeroCelsiusInKelvin = 273.15;
// In standard deviations of the spread between chips.
constexpr double kDriftPerDegree = 0.0007;

// How one chip departs from the layout. Heat slows the network and its delay line alike, which
// cancels; what remains is that each element has a temperature coefficient of its own.
class Variation {
 public:
  Variation(const Process& process, const ChipConditions& conditions)
      : process_(process),
        random_(derive_seed(conditions.fleet_seed, seed_from_text("hbn"), conditions.number)),
        drift_(kDriftPerDegree * (conditions.temperature - kRoomCelsius)) {}

  double time(double nominal) { return nominal * std::exp(process_.timing_spread * deviation()); }
  double threshold(double nominal) { return nominal + process_.threshold_spread * deviation(); }

 private:
  double deviation() {
    const double mismatch = random_.normal();
    return mismatch + drift_ * random_.normal();
  }

  Process process_;
  Random random_;
  double drift_;
};

Gate make_gate(std::uint32_t node, const HbnNodeInputs& inputs, const Process& process,
               Variation& chip) {
  Random layout(derive_seed(process.layout_seed, node));
  Gate gate{.inputs = inputs};
  for (std::size_t link = 0; link < inputs.size(); ++link) {
    const double length = inputs[link] == node ? 0 : layout.uniform();
    gate.link_delays[link] =
        chip.time(std::lerp(process.shortest_link, process.longest_link, length));
  }
  gate.time_constant =
      chip.time(kTimeConstant * std::exp(std::clamp(0.1 * layout.normal(), -0.4, 0.4)));
  gate.threshold = chip.threshold(std::clamp(0.2 * layout.normal(), -0.5, 0.5));
  gate.release_skew = chip.time(kLongestSkew * layout.uniform());
  gate.capture_skew = chip.time(kLongestSkew * layout.uniform());
  return gate;
}

}  // namespace

Process fitted_process(HbnWiring wiring) {
  if (wiring == HbnWiring::kSelf) return {wiring, 1, 0.25, 0.6, 0.0056, 0.0027, 0.00008};
  return {wiring, 18, 0.22, 0.65, 0.0089, 0.0042, 0.00022};
}

Circuit make_circuit(std::uint32_t nodes, const Process& process,
                     const ChipConditions& conditions) {
  Variation chip(process, conditions);
  Circuit circuit;
  double elapsed = 0;
  for (double& tap_time : circuit.tap_times) tap_time = elapsed += chip.time(kTapDelay);
  for (const HbnNodeInputs& inputs : hbn_inputs(nodes, process.wiring)) {
    circuit.gates.push_back(make_gate(circuit.gates.size(), inputs, process, chip));
  }
  // Thermal noise power is proportional to absolute temperature.
  const double warmth =
      (conditions.temperature + kZeroCelsiusInKelvin) / (kRoomCelsius + kZeroCelsiusInKelvin);
  circuit.noise = process.noise * conditions.noise * std::sqrt(warmth);
  return circuit;
}

}  // namespace pufstation::sim::hbn
