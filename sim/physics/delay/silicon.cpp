#include "sim/physics/delay/silicon.hpp"

#include <cmath>

#include "host/base/text.hpp"
#include "proto/wire.hpp"
#include "sim/physics/delay/feed_forward.hpp"
#include "sim/physics/delay/interpose.hpp"
#include "sim/physics/delay/oscillators.hpp"

namespace pufstation::sim {
namespace {

// Delays are in units of a stage's standard deviation.
constexpr double kUsualNoise = 0.1;
constexpr double kTuningStep = 0.5;
constexpr double kDriftPerDegree = 0.002;
constexpr double kRoomCelsius = 25;
constexpr double kZeroCelsius = 273.15;
constexpr double kResolution = 0x1p-9;

enum class Layer { kMain, kUpper };

double drift(const ChipConditions& chip) {
  return kDriftPerDegree * (chip.temperature - kRoomCelsius);
}

// Standard normal delays, each moved by temperature at a rate of its own.
std::vector<double> draw_delays(const PufSpec& puf, const ChipConditions& chip, Layer layer,
                                std::uint32_t chain, std::size_t count) {
  const std::uint64_t seed = derive_seed(chip.fleet_seed, chip.number, puf.fabric, layer, chain);
  Random process(seed);
  std::vector<double> delays(count);
  for (double& delay : delays) delay = process.normal();
  if (drift(chip) != 0) {
    Random rates(derive_seed(seed, 1));
    for (double& delay : delays) delay += drift(chip) * rates.normal();
  }
  return delays;
}

// On a grid every sum is exact, whatever its order. One delay lies between two grid points and is
// in every sum, so that no race is ever a tie.
std::vector<double> on_grid(std::vector<double> delays, std::size_t in_every_sum) {
  delays[in_every_sum] -= kResolution / 2;
  for (double& delay : delays) delay = std::rint(delay / kResolution) * kResolution;
  delays[in_every_sum] += kResolution / 2;
  return delays;
}

std::vector<double> arbiter_chain(std::vector<double> delays, double offset) {
  delays.front() /= 2;
  delays.back() = delays.back() / 2 + offset;
  const std::size_t bias = delays.size() - 1;
  return on_grid(std::move(delays), bias);
}

double arbiter_offset(const ChipConditions& chip, const Tuning& tuning, std::uint32_t chain) {
  const double skew = chain % 2 == 0 ? chip.skew : -chip.skew;
  return skew + (chain < tuning.size() ? kTuningStep * tuning[chain] : 0);
}

template <class Draw>
auto each_chain(std::uint32_t first, std::uint32_t count, Draw draw) {
  std::vector<decltype(draw(first))> chains;
  chains.reserve(count);
  for (std::uint32_t chain = first; chain < first + count; ++chain) chains.push_back(draw(chain));
  return chains;
}

}  // namespace

bool has_chains(const PufSpec& puf) {
  return puf.fabric == wire::kFabricArbiter || puf.fabric == wire::kFabricBistableRing ||
         puf.fabric == wire::kFabricFeedForward || puf.fabric == wire::kFabricInterpose;
}

std::unique_ptr<ChainModel> draw_chains(const PufSpec& puf, const ChipConditions& chip,
                                        const ChainSettings& settings) {
  const std::uint32_t bits = puf.challenge_bits;
  const auto chains = [&](auto draw) { return each_chain(settings.first_chain, puf.chains, draw); };
  const auto delays = [&](std::uint32_t chain, std::size_t count, Layer layer = Layer::kMain) {
    return draw_delays(puf, chip, layer, chain, count);
  };

  if (puf.fabric == wire::kFabricArbiter) {
    const auto draw = [&](std::uint32_t chain) {
      return arbiter_chain(delays(chain, bits + 1), arbiter_offset(chip, settings.tuning, chain));
    };
    return std::make_unique<LinearChains>(Terms::kParities, chains(draw));
  }
  if (puf.fabric == wire::kFabricBistableRing) {
    const auto draw = [&](std::uint32_t chain) { return on_grid(delays(chain, bits + 1), bits); };
    return std::make_unique<LinearChains>(Terms::kSigns, chains(draw));
  }
  if (puf.fabric == wire::kFabricFeedForward) {
    const std::vector<Loops> placements = parse_loops(puf.shape, bits);
    const auto draw = [&](std::uint32_t chain) {
      const Loops& loops = placements[chain % placements.size()];
      return FeedForwardChain(on_grid(delays(chain, bits + loops.size()), 0), loops);
    };
    return std::make_unique<FeedForwardChains>(chains(draw));
  }
  const auto upper = [&](std::uint32_t chain) {
    return arbiter_chain(delays(chain, bits + 1, Layer::kUpper), 0);
  };
  const auto lower = [&](std::uint32_t chain) { return arbiter_chain(delays(chain, bits + 2), 0); };
  const std::uint32_t upper_chains = parse_count(puf.shape, "--upper-xor", 1, UINT8_MAX);
  return std::make_unique<Interpose>(each_chain(0, upper_chains, upper), chains(lower));
}

std::unique_ptr<DelayModel> draw_model(const PufSpec& puf, const ChipConditions& chip,
                                       const ChainSettings& settings) {
  if (has_chains(puf)) return draw_chains(puf, chip, settings);
  return std::make_unique<Oscillators>(
      puf.challenge_bits, derive_seed(chip.fleet_seed, chip.number, puf.fabric), drift(chip));
}

float noise_level(const ChipConditions& chip) {
  const double warmth = (chip.temperature + kZeroCelsius) / (kRoomCelsius + kZeroCelsius);
  return static_cast<float>(kUsualNoise * chip.noise * std::sqrt(warmth));
}

}  // namespace pufstation::sim
