#include "host/link/frame.hpp"

#include <gtest/gtest.h>

#include <boost/crc.hpp>

#include "host/base/random.hpp"
#include "host/link/messages.hpp"

namespace pufstation::link {
namespace {

// RFC 1055 and CRC-32, a byte at a time and with another library's CRC.
Bytes encode_slowly(std::uint8_t type, std::uint32_t sequence, const Bytes& payload) {
  Bytes body = {type};
  for (int shift = 0; shift < 32; shift += 8) body.push_back(sequence >> shift);
  for (const std::uint8_t byte : payload) body.push_back(byte);
  boost::crc_32_type crc;
  crc.process_bytes(body.data(), body.size());
  for (int shift = 0; shift < 32; shift += 8) body.push_back(crc.checksum() >> shift);
  Bytes wire = {0xC0};
  for (const std::uint8_t byte : body) {
    if (byte == 0xC0 || byte == 0xDB) wire.push_back(0xDB);
    wire.push_back(byte == 0xC0 ? 0xDC : byte == 0xDB ? 0xDD : byte);
  }
  wire.push_back(0xC0);
  return wire;
}

Bytes awkward_payload(Random& random) {
  const Bytes special = {0xC0, 0xDB, 0xDC, 0xDD};
  Bytes payload(random.below(60));
  for (std::uint8_t& byte : payload) {
    byte = random.below(2) == 0 ? special[random.below(4)] : random.below(256);
  }
  return payload;
}

using Decoded = std::vector<std::pair<std::uint32_t, Bytes>>;

Decoded decode_in_pieces(FrameDecoder& decoder, ByteSpan wire, Random& random) {
  Decoded frames;
  while (!wire.empty()) {
    ByteSpan piece = wire.first(1 + random.below(wire.size()));
    wire = wire.subspan(piece.size());
    while (const auto frame = decoder.next(piece)) {
      frames.emplace_back(frame->sequence, Bytes(frame->payload.begin(), frame->payload.end()));
    }
  }
  return frames;
}

TEST(Frame, MatchesAnIndependentEncoderAndDecodesInAnyPieces) {
  Random random(1);
  Bytes wire;
  Bytes expected_wire;
  Decoded sent;
  for (int index = 0; index < 300; ++index) {
    const auto& [sequence, payload] = sent.emplace_back(random.next(), awkward_payload(random));
    encode_frame({2, sequence, payload}, wire);
    std::ranges::copy(encode_slowly(2, sequence, payload), std::back_inserter(expected_wire));
  }
  EXPECT_EQ(wire, expected_wire);
  FrameDecoder decoder;
  EXPECT_EQ(decode_in_pieces(decoder, wire, random), sent);
  EXPECT_EQ(decoder.damaged_frames(), 0);
}

TEST(Frame, EveryFlippedBitLosesThatFrameAndNoOther) {
  Random random(2);
  const Bytes payload = {1, 2, 0xC0, 3, 0xDB, 4, 5, 6};
  const Bytes first = encode_slowly(2, 1, payload);
  for (std::size_t bit = 0; bit < 8 * first.size(); ++bit) {
    Bytes wire = first;
    flip_bit(wire, bit);
    encode_frame({2, 2, payload}, wire);
    FrameDecoder decoder;
    EXPECT_EQ(decode_in_pieces(decoder, wire, random), (Decoded{{2, payload}})) << "bit " << bit;
    EXPECT_GE(decoder.damaged_frames(), 1);
  }
}

TEST(Frame, EndlessNoiseIsDroppedAndTheNextFrameIsRead) {
  Random random(3);
  Bytes wire(3 * kMostFrameBytes, 0x55);
  encode_frame({2, 7, Bytes{9}}, wire);
  FrameDecoder decoder;
  EXPECT_EQ(decode_in_pieces(decoder, wire, random), (Decoded{{7, {9}}}));
  EXPECT_EQ(decoder.damaged_frames(), 1);
}

TEST(Messages, MeasureHasTheDocumentedLayout) {
  const Settings settings{.puf = {.fabric = 3, .response_bits = 256, .chains = 2},
                          .votes = 1000,
                          .rounds = 2,
                          .delays = {1, 8, 20}};
  MeasureRequest request = MeasureRequest::from(settings, {-1, 5});
  const Bytes challenges = {0xAA, 0xBB};
  request.first_index = 0x01020304;
  request.count = 2;
  request.challenges = challenges;
  const Bytes expected = {4, 3,    2, 1,   3, 0, 2, 3, 0xE8, 3, 2, 0, 0, 0,    0x81,
                          0, 0x08, 0, 255, 5, 0, 0, 0, 0,    0, 0, 2, 0, 0xAA, 0xBB};
  EXPECT_EQ(encode_measure(request), expected);
  EXPECT_EQ(encode_measure(decode_measure(expected)), expected);
}

TEST(Messages, IdentityRoundTripsAndRefusesAnotherVersion) {
  const Identity identity{true, 0x1122334455667788,       48'000'000, 512,
                          1023, {{3, 1, 256, 256, 1, 20}}};
  Bytes payload;
  append_identity(identity, payload);
  EXPECT_EQ(decode_identity(payload), identity);
  EXPECT_THROW(decode_identity(ByteSpan(payload).first(payload.size() - 1)), ProtocolError);
  ++payload[0];
  EXPECT_THROW(decode_identity(payload), ProtocolError);
}

}  // namespace
}  // namespace pufstation::link
