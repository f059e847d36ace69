// The model here shares nothing with the RTL or host/link: Boost's CRC, and RFC 1055's numbers.
#include <gtest/gtest.h>

#include <boost/crc.hpp>

#include "host/bits/bit_matrix.hpp"
#include "tests/rtl/units.hpp"

namespace pufstation::test {
namespace {

constexpr std::uint8_t kEnd = 0300;
constexpr std::uint8_t kEscape = 0333;
constexpr std::uint8_t kEscapedEnd = 0334;
constexpr std::uint8_t kEscapedEscape = 0335;
constexpr std::size_t kSlotBytes = 127;

Bytes with_crc(Bytes body) {
  boost::crc_32_type crc;
  crc.process_bytes(body.data(), body.size());
  for (int shift = 0; shift < 32; shift += 8) body.push_back(crc.checksum() >> shift);
  return body;
}

Bytes escaped(const Bytes& plain) {
  Bytes wire;
  for (const std::uint8_t byte : plain) {
    if (byte == kEnd || byte == kEscape) wire.push_back(kEscape);
    wire.push_back(byte == kEnd ? kEscapedEnd : byte == kEscape ? kEscapedEscape : byte);
  }
  return wire;
}

void append_delimited(Bytes& wire, const Bytes& content) {
  wire.push_back(kEnd);
  wire.insert(wire.end(), content.begin(), content.end());
  wire.push_back(kEnd);
}

// Rich in the bytes that SLIP treats specially.
Bytes random_body(Units& units, std::size_t size) {
  Bytes body(size);
  for (std::uint8_t& byte : body) {
    const std::array special{kEnd, kEscape, kEscapedEnd, kEscapedEscape};
    byte = units.chance(0.3) ? special.at(units.random.below(4)) : units.random.next();
  }
  return body;
}

Bytes damaged(Units& units, Bytes wire) {
  const auto at = wire.begin() + units.random.below(wire.size());
  switch (units.random.below(5)) {
    case 0:
      *at ^= 1 << units.random.below(8);
      break;
    case 1:
      wire.erase(at);
      break;
    case 2:
      wire.insert(at, *at);
      break;
    case 3:
      wire.erase(at, wire.end());
      break;
    default:
      wire.insert(at, kEscape);
  }
  return wire;
}

// The frames that the receiver offers, each with its CRC.
std::vector<Bytes> receive(Units& units, const Bytes& wire) {
  Vunits& pins = units.pins;
  const double source = units.eagerness();
  const double sink = units.eagerness();
  std::vector<Bytes> frames;
  Bytes frame;
  for (std::size_t sent = 0, cycle = 0; sent < wire.size() || pins.frame_o != 0; ++cycle) {
    if (cycle == 1'000'000) throw std::runtime_error("the receiver hangs");
    pins.wire_valid_i = sent < wire.size() && units.chance(source);
    pins.wire_data_i = pins.wire_valid_i ? wire[sent] : units.random.next();
    const bool reading = pins.frame_o && units.chance(sink);
    pins.frame_release_i = reading && frame.size() == pins.frame_length_o;
    pins.frame_next_i = reading && !pins.frame_release_i;
    units.settle();
    if (pins.wire_valid_i && pins.wire_ready_o) ++sent;
    if (pins.frame_next_i) frame.push_back(pins.frame_data_o);
    if (pins.frame_release_i) frames.push_back(std::exchange(frame, {}));
    units.clock();
  }
  return frames;
}

Bytes send(Units& units, const std::vector<Bytes>& bodies) {
  Vunits& pins = units.pins;
  const double source = units.eagerness();
  const double sink = units.eagerness();
  Bytes wire;
  for (std::size_t body = 0, at = 0, cycle = 0; body < bodies.size() || pins.sending_o; ++cycle) {
    if (cycle == 1'000'000) throw std::runtime_error("the sender hangs");
    pins.body_valid_i = body < bodies.size() && units.chance(source);
    pins.body_data_i = pins.body_valid_i ? bodies[body][at] : units.random.next();
    pins.body_last_i = pins.body_valid_i && at + 1 == bodies[body].size();
    pins.wire_ready_i = units.chance(sink);
    units.settle();
    if (pins.body_valid_i && pins.body_ready_o && ++at == bodies[body].size()) {
      at = 0;
      ++body;
    }
    if (pins.wire_valid_o && pins.wire_ready_i) wire.push_back(pins.wire_data_o);
    units.clock();
  }
  return wire;
}

TEST(FrameSender, SendsWhatTheModelDoesUnderRandomStalls) {
  Units units(1);
  for (int trial = 0; trial < 40; ++trial) {
    std::vector<Bytes> bodies;
    Bytes expected;
    for (std::size_t size = 1; size <= 24; ++size) {
      bodies.push_back(random_body(units, size));
      append_delimited(expected, escaped(with_crc(bodies.back())));
    }
    ASSERT_EQ(send(units, bodies), expected);
  }
}

TEST(FrameReceiver, DropsDamagedFramesAndKeepsTheGoodOnesThatFollow) {
  Units units(2);
  for (int trial = 0; trial < 100; ++trial) {
    Bytes wire;
    std::vector<Bytes> good;
    for (int count = 0; count < 30; ++count) {
      const Bytes frame = with_crc(random_body(units, 5 + units.random.below(40)));
      if (units.chance(0.5)) {
        good.push_back(frame);
        append_delimited(wire, escaped(frame));
      } else {
        append_delimited(wire, damaged(units, escaped(frame)));
        if (units.chance(0.5)) wire.pop_back();
      }
    }
    ASSERT_EQ(receive(units, wire), good);
  }
}

TEST(FrameReceiver, NoticesEveryFlippedBit) {
  Units units(3);
  const Bytes frame = with_crc(random_body(units, 20));
  for (std::size_t bit = 0; bit < 8 * escaped(frame).size(); ++bit) {
    Bytes flipped = escaped(frame);
    flip_bit(flipped, bit);
    Bytes wire;
    append_delimited(wire, flipped);
    append_delimited(wire, escaped(frame));
    ASSERT_EQ(receive(units, wire), std::vector<Bytes>{frame}) << "bit " << bit;
  }
}

TEST(FrameReceiver, DropsAFrameTooShortForAHeaderThoughItsCrcIsGood) {
  Units units(4);
  Bytes wire;
  for (std::size_t size = 0; size < 5; ++size) {
    append_delimited(wire, escaped(with_crc(random_body(units, size))));
  }
  EXPECT_TRUE(receive(units, wire).empty());
}

TEST(FrameReceiver, CutsAnOverlongFrameAndSparesItsNeighbours) {
  Units units(5);
  const Bytes small = with_crc(random_body(units, 10));
  const Bytes large = with_crc(random_body(units, 3 * kSlotBytes));
  Bytes wire;
  for (const Bytes& frame : {small, large, small}) append_delimited(wire, escaped(frame));
  const Bytes cut(large.begin(), large.begin() + kSlotBytes);
  EXPECT_EQ(receive(units, wire), (std::vector{small, cut, small}));
}

}  // namespace
}  // namespace pufstation::test
