#include "sim/emulator/bridge.hpp"

#include <algorithm>
#include <cmath>

namespace pufstation::emulator {
namespace {

enum Request : std::uint8_t {
  kReset = 0x00,
  kSetModemLines = 0x01,
  kSetFlowControl = 0x02,
  kSetBaudRate = 0x03,
  kSetLineFormat = 0x04,
  kGetStatus = 0x05,
  kSetEventCharacter = 0x06,
  kSetErrorCharacter = 0x07,
  kSetLatency = 0x09,
  kGetLatency = 0x0A,
  kSetBitMode = 0x0B,
  kReadEeprom = 0x90,
  kWriteEeprom = 0x91,
  kEraseEeprom = 0x92,
};

constexpr double kBoardBaud = 6e6;
constexpr double kBaudTolerance = 0.03;
constexpr std::uint16_t k8N1 = 0x0008;
constexpr std::uint8_t kFlowRtsCts = 0x01;
constexpr std::uint8_t kModeMpsse = 0x02;
constexpr std::uint16_t kErased = 0xFFFF;

constexpr std::size_t kStatusBytes = 2;
constexpr std::uint8_t kCtsAndDsr = 0x32;
constexpr std::uint8_t kTransmitterEmpty = 0x60;
constexpr std::uint8_t kOverrunError = 0x02;
constexpr std::uint8_t kFramingError = 0x08;

// An emulated transfer costs far more than a real one, so an idle chip repeats itself only slowly.
constexpr int kIdleIntervalMs = 250;

double decode_baud(const Setup& setup) {
  constexpr std::array<int, 8> kEighths = {0, 4, 2, 1, 3, 5, 6, 7};
  const unsigned code = setup.value | (setup.index >> 8 & 1) << 16;
  const double base = (setup.index & 0x0200) != 0 ? 12e6 : 3e6;
  if (code <= 1) return code == 0 ? base : base / 1.5;
  return base / ((code & 0x3FFF) + kEighths.at(code >> 14) / 8.0);
}

}  // namespace

Bridge::Bridge(const Staging& staging, const Image& image, Complaint complain)
    : staging_(staging),
      complain_(std::move(complain)),
      fpga_(staging.ft232h ? 1024 : 4096),
      mpsse_(JtagPort(fpga_, image)) {
  eeprom_.fill(kErased);
  if (!staging.no_image) fpga_.configure(staging.wrong_image ? make_echo : image);
}

std::optional<Bytes> Bridge::control(const Setup& setup) {
  std::uint16_t& word = eeprom_.at(setup.index % eeprom_.size());
  switch (setup.request) {
    case kReadEeprom:
      return Bytes{static_cast<std::uint8_t>(word), static_cast<std::uint8_t>(word >> 8)};
    case kWriteEeprom:
      word = setup.value;
      return Bytes();
    case kEraseEeprom:
      eeprom_.fill(kErased);
      return Bytes();
    default:
      const unsigned port = std::max(1, setup.index & 0xFF);
      return port <= channels() ? control_channel(port - 1, setup) : std::nullopt;
  }
}

std::optional<Bytes> Bridge::control_channel(unsigned channel, const Setup& setup) {
  Channel& state = channels_.at(channel);
  switch (setup.request) {
    case kReset:
      purge(channel, setup.value);
      break;
    case kSetFlowControl:
      state.flow_control = setup.index >> 8;
      break;
    case kSetBaudRate:
      state.baud = decode_baud(setup);
      break;
    case kSetLineFormat:
      state.line_format = setup.value;
      break;
    case kSetLatency:
      state.latency_ms = setup.value;
      break;
    case kSetBitMode:
      state.bit_mode = setup.value >> 8;
      break;
    case kSetModemLines:
    case kSetEventCharacter:
    case kSetErrorCharacter:
      break;
    case kGetStatus:
      return status(state);
    case kGetLatency:
      return Bytes{state.latency_ms};
    default:
      return std::nullopt;
  }
  return Bytes();
}

// 1 drops what the host sent, 2 what it has not read, and 0 resets the channel.
void Bridge::purge(unsigned channel, std::uint16_t which) {
  if (which == 0) channels_.at(channel).flow_control = 0;
  if (which == 0 && is_uart(channel)) fpga_.renew();
  if (which != 2) is_uart(channel) ? fpga_.drop_written() : mpsse_.reset();
  if (which != 1) is_uart(channel) ? fpga_.drop_readable() : mpsse_answers_.clear();
}

// Without flow control a chip loses bytes only under load. Here all are lost, so that the mistake
// cannot hide in a short test.
bool Bridge::link_works(Channel& uart) {
  std::string fault;
  if (uart.bit_mode != 0) {
    fault = fmt::format("its channel is in bit mode {:#04x}, not a UART", uart.bit_mode);
  } else if (std::abs(uart.baud / kBoardBaud - 1) > kBaudTolerance) {
    fault = fmt::format("the rate is {:.0f} baud, not {:.0f}", uart.baud, kBoardBaud);
    uart.errors |= kFramingError;
  } else if (uart.line_format != k8N1) {
    fault = "the line format is not 8N1";
    uart.errors |= kFramingError;
  } else if (uart.flow_control != kFlowRtsCts) {
    fault = "RTS/CTS flow control is off";
    uart.errors |= kOverrunError;
  }
  if (!fault.empty() && fault != last_complaint_) complain_("bytes are lost: " + fault);
  last_complaint_ = fault;
  return fault.empty();
}

std::size_t Bridge::write(unsigned channel, ByteSpan bytes) {
  Channel& state = channels_.at(channel);
  if (is_uart(channel)) return link_works(state) ? fpga_.write(bytes) : bytes.size();
  if (state.bit_mode == kModeMpsse) mpsse_.execute(bytes, mpsse_answers_);
  return bytes.size();
}

Bytes Bridge::status(Channel& channel) const {
  return {kCtsAndDsr,
          static_cast<std::uint8_t>(kTransmitterEmpty | std::exchange(channel.errors, 0))};
}

std::size_t Bridge::readable(unsigned channel) const {
  if (!is_uart(channel)) return mpsse_answers_.size();
  return wants_to_drop_out() ? 0 : fpga_.readable();
}

void Bridge::read(unsigned channel, std::span<std::uint8_t> data) {
  if (is_uart(channel)) {
    if (!data.empty() && !link_works(channels_.at(channel))) {
      fpga_.drop_readable();
    } else {
      bytes_read_ += fpga_.read(data);
    }
  } else {
    std::copy_n(mpsse_answers_.begin(), data.size(), data.begin());
    mpsse_answers_.erase(mpsse_answers_.begin(), mpsse_answers_.begin() + data.size());
  }
}

std::optional<Bytes> Bridge::read_packet(unsigned channel, Clock::time_point now) {
  Channel& state = channels_.at(channel);
  const std::size_t room = packet_bytes() - kStatusBytes;
  const std::size_t count = std::min(readable(channel), room);
  const bool repeats = count == 0 && state.last_was_empty;
  const std::chrono::milliseconds wait(repeats ? kIdleIntervalMs : state.latency_ms);
  if (count < room && now - state.last_packet < wait) return std::nullopt;
  state.last_packet = now;
  state.last_was_empty = count == 0;

  Bytes data(count);
  read(channel, data);
  if (count > 0 && staging_.overrun_after && bytes_read_ > *staging_.overrun_after) {
    staging_.overrun_after.reset();
    state.errors |= kOverrunError;
    data.clear();
  }
  Bytes packet = status(state);
  packet.insert(packet.end(), data.begin(), data.end());
  return packet;
}

}  // namespace pufstation::emulator
