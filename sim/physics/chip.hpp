#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "host/base/settings.hpp"
#include "host/bits/readout_table.hpp"

namespace pufstation::sim {

// Part of every simulated image's identity. Raise it when a chip's responses change.
inline constexpr std::uint64_t kPhysicsVersion = 1;

// Which simulated chip, and its surroundings. The chip itself depends on the first two alone.
struct ChipConditions {
  std::uint64_t fleet_seed = 1;
  std::uint32_t number = 0;  // from 0
  double noise = 1;          // a multiple of the PUF's usual level
  double temperature = 25;   // degrees Celsius
  double skew = 0;           // routing skew of Arbiter chains, in stage delay deviations
};

struct Query {
  ByteSpan challenges;  // whole bytes each
  std::size_t count = 0;
  std::span<const std::uint32_t> delays;  // ascending taps; {0} for a PUF without delays
  std::uint32_t votes = 1;
  std::uint32_t rounds = 1;
  std::uint32_t first_chain = 0;
  std::uint32_t settle_cycles = 0;
  std::span<const std::int8_t> tuning;  // indexed by chain, not from first_chain; may be short
  // Noise is a function of (noise_seed, chip, first_index + challenge, round, vote), so it does
  // not depend on how a run is cut into queries.
  std::uint64_t noise_seed = 0;
  std::uint64_t first_index = 0;
};

// The physics of one chip of one design. Chain i is the same at every XOR width, as on a board.
// One thread at a time uses it. Large scratch memory belongs to the thread, not the chip.
class Chip {
 public:
  virtual ~Chip() = default;

  // Fills `table`, which arrives zeroed, with the majority of query.votes evaluations (a tie goes
  // to the first). Returns how many evaluations did not settle.
  virtual std::uint32_t measure(const Query& query, const ReadoutTable& table) = 0;
};

}  // namespace pufstation::sim
