#pragma once

#include "host/base/settings.hpp"
#include "host/bits/readout_table.hpp"
#include "host/link/fields.hpp"

// The payloads of frames (docs/wire-protocol.md). Decoding throws ProtocolError.
namespace pufstation::link {

struct Fabric {
  std::uint8_t id = 0;
  std::uint8_t variant = 0;
  std::uint16_t challenge_bits = 0;
  std::uint16_t response_bits = 0;
  std::uint8_t chains = 0;
  std::uint8_t taps = 0;
  std::uint8_t tuning_range = 0;

  bool operator==(const Fabric&) const = default;
};

struct Identity {
  bool simulated = false;
  std::uint64_t image = 0;
  std::uint32_t clock_hz = 0;
  std::uint16_t most_challenge_bytes = 0;
  std::uint16_t most_votes = 0;
  std::vector<Fabric> fabrics;

  // The image as users see it: 16 hexadecimal digits.
  std::string image_name() const;
  const Fabric* find(std::uint8_t fabric_id) const;

  bool operator==(const Identity&) const = default;
};

// What follows the session in an Identity frame.
void append_identity(const Identity& identity, Bytes& payload);
Identity decode_identity(ByteSpan after_session);

struct MeasureRequest {
  std::uint32_t first_index = 0;
  std::uint8_t fabric = 0;
  std::uint8_t first_chain = 0;
  std::uint8_t chains = 1;
  std::uint8_t count_bytes = 0;
  std::uint16_t votes = 1;
  std::uint16_t rounds = 1;
  std::uint16_t settle_cycles = 0;
  std::vector<std::uint32_t> delays = {0};
  Tuning tuning;
  std::uint16_t count = 0;
  ByteSpan challenges;

  // All but the challenges and their place in the run.
  static MeasureRequest from(const Settings& settings, const Tuning& tuning);

  ReadoutLayout layout(std::size_t response_bits) const {
    return {delays.size(), rounds, bytes_for(response_bits), count_bytes};
  }
};

Bytes encode_measure(const MeasureRequest& request);
MeasureRequest decode_measure(ByteSpan payload);

}  // namespace pufstation::link
