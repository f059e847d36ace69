#include "host/link/messages.hpp"

#include <algorithm>

#include "proto/wire.hpp"

namespace pufstation::link {

using U8 = std::uint8_t;
using U16 = std::uint16_t;
using U32 = std::uint32_t;

std::string Identity::image_name() const { return fmt::format("{:016x}", image); }

const Fabric* Identity::find(std::uint8_t fabric_id) const {
  const auto found = std::ranges::find(fabrics, fabric_id, &Fabric::id);
  return found == fabrics.end() ? nullptr : &*found;
}

void append_identity(const Identity& identity, Bytes& payload) {
  append<U8>(payload, wire::kWireVersion);
  append<U8>(payload, identity.simulated ? wire::kIdentitySimulated : 0);
  append<std::uint64_t>(payload, identity.image);
  append<U32>(payload, identity.clock_hz);
  append<U16>(payload, identity.most_challenge_bytes);
  append<U16>(payload, identity.most_votes);
  append<U8>(payload, identity.fabrics.size());
  for (const Fabric& fabric : identity.fabrics) {
    append<U8>(payload, fabric.id);
    append<U8>(payload, fabric.variant);
    append<U16>(payload, fabric.challenge_bits);
    append<U16>(payload, fabric.response_bits);
    append<U8>(payload, fabric.chains);
    append<U8>(payload, fabric.taps);
    append<U8>(payload, fabric.tuning_range);
  }
}

Identity decode_identity(ByteSpan after_session) {
  ByteSpan rest = after_session;
  if (const U8 version = take<U8>(rest); version != wire::kWireVersion) {
    throw ProtocolError(
        "its image speaks wire version {}, this program {}; load a matching image with "
        "'pufstation program'",
        version, wire::kWireVersion);
  }
  Identity identity{.simulated = (take<U8>(rest) & wire::kIdentitySimulated) != 0,
                    .image = take<std::uint64_t>(rest),
                    .clock_hz = take<U32>(rest),
                    .most_challenge_bytes = take<U16>(rest),
                    .most_votes = take<U16>(rest)};
  identity.fabrics.resize(take<U8>(rest));
  for (Fabric& fabric : identity.fabrics) {
    fabric = {take<U8>(rest), take<U8>(rest), take<U16>(rest), take<U16>(rest),
              take<U8>(rest), take<U8>(rest), take<U8>(rest)};
  }
  return identity;
}

MeasureRequest MeasureRequest::from(const Settings& settings, const Tuning& tuning) {
  return {
      .fabric = settings.puf.fabric,
      .first_chain = static_cast<U8>(settings.first_chain),
      .chains = static_cast<U8>(settings.puf.chains),
      .count_bytes = static_cast<U8>(outvoted_bytes(settings.puf.response_bits, settings.votes)),
      .votes = static_cast<U16>(settings.votes),
      .rounds = static_cast<U16>(settings.rounds),
      .settle_cycles = static_cast<U16>(settings.settle_cycles),
      .delays = settings.delays,
      .tuning = tuning};
}

Bytes encode_measure(const MeasureRequest& request) {
  U32 tap_mask = 0;
  for (const U32 delay : request.delays) tap_mask |= delay == 0 ? 0 : U32{1} << (delay - 1);

  Bytes payload(wire::kMeasureHeaderBytes + request.challenges.size());
  store<U32>(payload, wire::kMeasureFirstIndex, request.first_index);
  store<U8>(payload, wire::kMeasureFabric, request.fabric);
  store<U8>(payload, wire::kMeasureFirstChain, request.first_chain);
  store<U8>(payload, wire::kMeasureChains, request.chains);
  store<U8>(payload, wire::kMeasureCountBytes, request.count_bytes);
  store<U16>(payload, wire::kMeasureVotes, request.votes);
  store<U16>(payload, wire::kMeasureRounds, request.rounds);
  store<U16>(payload, wire::kMeasureSettleCycles, request.settle_cycles);
  store<U32>(payload, wire::kMeasureTapMask, tap_mask);
  std::copy_n(request.tuning.begin(), std::min(request.tuning.size(), wire::kTunedChains),
              &payload[wire::kMeasureTuning]);
  store<U16>(payload, wire::kMeasureChallenges, request.count);
  copy_bytes(request.challenges, std::span(payload).subspan(wire::kMeasureHeaderBytes));
  return payload;
}

MeasureRequest decode_measure(ByteSpan payload) {
  MeasureRequest request{.first_index = load<U32>(payload, wire::kMeasureFirstIndex),
                         .fabric = load<U8>(payload, wire::kMeasureFabric),
                         .first_chain = load<U8>(payload, wire::kMeasureFirstChain),
                         .chains = load<U8>(payload, wire::kMeasureChains),
                         .count_bytes = load<U8>(payload, wire::kMeasureCountBytes),
                         .votes = load<U16>(payload, wire::kMeasureVotes),
                         .rounds = load<U16>(payload, wire::kMeasureRounds),
                         .settle_cycles = load<U16>(payload, wire::kMeasureSettleCycles),
                         .count = load<U16>(payload, wire::kMeasureChallenges)};
  U32 tap_mask = load<U32>(payload, wire::kMeasureTapMask);
  if (tap_mask != 0) request.delays.clear();
  for (; tap_mask != 0; tap_mask &= tap_mask - 1) {
    request.delays.push_back(std::countr_zero(tap_mask) + 1);
  }
  const ByteSpan tuning = payload.subspan(wire::kMeasureTuning, wire::kTunedChains);
  request.tuning.assign(tuning.begin(), tuning.end());
  request.challenges = payload.subspan(wire::kMeasureHeaderBytes);
  return request;
}

}  // namespace pufstation::link
