#include "sim/emulator/mpsse.hpp"

namespace pufstation::emulator {
namespace {

// Below 0x80, an opcode is a set of these.
constexpr std::uint8_t kCountsBits = 0x02;
constexpr std::uint8_t kLowBitFirst = 0x08;
constexpr std::uint8_t kWritesTdi = 0x10;
constexpr std::uint8_t kReadsTdo = 0x20;
constexpr std::uint8_t kWritesTms = 0x40;

enum Opcode : std::uint8_t {
  kSetLowPins = 0x80,
  kGetLowPins = 0x81,
  kSetHighPins = 0x82,
  kGetHighPins = 0x83,
  kSetDivisor = 0x86,
  kClockBits = 0x8E,
  kClockBytes = 0x8F,
  kLastKnown = 0x97,
};
constexpr std::uint8_t kBadCommand = 0xFA;

std::size_t byte_count(ByteSpan command) { return (command[1] | command[2] << 8) + 1; }

// More than bytes.size() while the command at their start is unfinished.
std::size_t command_size(ByteSpan bytes) {
  const std::uint8_t opcode = bytes[0];
  if (opcode == kClockBits) return 2;
  if (opcode == kSetLowPins || opcode == kSetHighPins || opcode == kSetDivisor ||
      opcode == kClockBytes) {
    return 3;
  }
  if (opcode >= kSetLowPins) return 1;
  const bool writes = (opcode & (kWritesTdi | kWritesTms)) != 0;
  if ((opcode & kCountsBits) != 0) return writes ? 3 : 2;
  return writes && bytes.size() >= 3 ? 3 + byte_count(bytes) : 3;
}

}  // namespace

void Mpsse::execute(ByteSpan bytes, Bytes& answers) {
  unfinished_.insert(unfinished_.end(), bytes.begin(), bytes.end());
  ByteSpan rest = unfinished_;
  while (!rest.empty() && command_size(rest) <= rest.size()) {
    const std::size_t size = command_size(rest);
    run(rest.first(size), answers);
    rest = rest.subspan(size);
  }
  unfinished_.erase(unfinished_.begin(), unfinished_.end() - rest.size());
}

void Mpsse::run(ByteSpan command, Bytes& answers) {
  const std::uint8_t opcode = command[0];
  if (opcode < kSetLowPins) {
    shift(command, answers);
  } else if (opcode == kSetLowPins) {
    tdi_ = (command[1] & 0x02) != 0;
    tms_ = (command[1] & 0x08) != 0;
  } else if (opcode == kGetLowPins || opcode == kGetHighPins) {
    answers.push_back(0xFF);
  } else if (opcode == kClockBits || opcode == kClockBytes) {
    const std::size_t cycles = opcode == kClockBits ? command[1] + 1 : 8 * byte_count(command);
    for (std::size_t cycle = 0; cycle < cycles; ++cycle) port_.clock(tms_, tdi_);
  } else if (opcode > kLastKnown) {
    answers.insert(answers.end(), {kBadCommand, opcode});
  }
}

void Mpsse::shift(ByteSpan command, Bytes& answers) {
  const std::uint8_t opcode = command[0];
  const bool counts_bits = (opcode & kCountsBits) != 0;
  const ByteSpan data = command.subspan(counts_bits ? 2 : 3);
  for (std::size_t at = 0; at < (counts_bits ? 1 : byte_count(command)); ++at) {
    const std::uint8_t read =
        shift_bits(opcode, data.empty() ? 0 : data[at], counts_bits ? command[1] % 8 + 1 : 8);
    if ((opcode & kReadsTdo) != 0) answers.push_back(read);
  }
}

std::uint8_t Mpsse::shift_bits(std::uint8_t opcode, std::uint8_t data, unsigned count) {
  const bool low_first = (opcode & kLowBitFirst) != 0;
  std::uint8_t read = 0;
  for (unsigned at = 0; at < count; ++at) {
    const bool bit = (data >> (low_first ? at : 7 - at) & 1) != 0;
    if ((opcode & kWritesTms) != 0) {
      tms_ = bit;
      tdi_ = (data & 0x80) != 0;
    } else if ((opcode & kWritesTdi) != 0) {
      tdi_ = bit;
    }
    const int tdo = port_.clock(tms_, tdi_) ? 1 : 0;
    read = low_first ? read >> 1 | tdo << 7 : read << 1 | tdo;
  }
  return read;
}

}  // namespace pufstation::emulator
