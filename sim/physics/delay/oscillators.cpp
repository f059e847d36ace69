#include "sim/physics/delay/oscillators.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace pufstation::sim {
namespace {

constexpr int kGates = 3;
constexpr float kGateSpread = 0.05;  // of the logarithm of a gate's delay
const float kPeriodSpread = kGateSpread * std::sqrt(float{kGates});
constexpr std::size_t kMostListedBits = 20;

// Lognormal gate delays, less their median of 1, which cancels in every comparison.
std::span<const float> gate_delay_pool() {
  static const std::vector<float> pool = [] {
    std::vector<float> delays;
    for (const float normal : normal_pool()) delays.push_back(std::expm1(kGateSpread * normal));
    return delays;
  }();
  return pool;
}

// The number that `count` bits spell, or a hash of them if they are too many for that.
std::uint64_t oscillator_at(ByteSpan challenge, std::size_t first, std::size_t count) {
  constexpr std::size_t kBitsAtOnce = 56;
  std::uint64_t number = 0;
  for (std::size_t bit = first; bit < first + count; bit += kBitsAtOnce) {
    const std::uint64_t from_bit = __builtin_bswap64(load_slice(challenge, bit / 8)) << (bit % 8);
    if (bit != first) number = scramble(number + kGoldenGamma);
    number += from_bit >> (64 - std::min(kBitsAtOnce, first + count - bit));
  }
  return number;
}

}  // namespace

Oscillators::Oscillators(std::size_t bits, std::uint64_t seed, double drift)
    : seed_(seed), drift_(static_cast<float>(drift) * kPeriodSpread) {
  if (bits > kMostListedBits) return;
  periods_.resize(std::size_t{1} << (bits / 2));
  for (std::size_t number = 0; number < periods_.size(); ++number) {
    periods_[number] = draw_period(number);
  }
}

float Oscillators::draw_period(std::uint64_t oscillator) const {
  const std::span<const float> gate_delays = gate_delay_pool();
  std::uint64_t draws = derive_seed(seed_, oscillator);
  float sum = 0;
  for (int gate = 0; gate < kGates; ++gate, draws /= kNormalPoolSize) {
    sum += gate_delays[draws % kNormalPoolSize];
  }
  return sum + drift_ * normal_pool()[draws % kNormalPoolSize];
}

void Oscillators::evaluate(const Tile& tile, const Evaluations& evaluations) const {
  const std::size_t half = tile.bits() / 2;
  LaneValues differences{};
  for (Slice left = tile.occupied(); left != 0; left &= left - 1) {
    const int lane = std::countr_zero(left);
    const std::uint64_t first = oscillator_at(tile.challenge(lane), 0, half);
    const std::uint64_t second = oscillator_at(tile.challenge(lane), half, half);
    // An oscillator ties with itself, noise and all, and a tie is 1.
    differences.lane[lane] =
        first == second ? std::numeric_limits<float>::lowest() : period(first) - period(second);
  }
  decide(differences, evaluations.noise.level * kPeriodSpread * std::sqrt(2.0F), evaluations.noise,
         evaluations.responses);
}

}  // namespace pufstation::sim
