#include "host/usb/ftdi.hpp"

#include <algorithm>
#include <array>

namespace pufstation::usb::ftdi {
namespace {

enum Code : std::uint8_t {
  kReset = 0x00,
  kModemLines = 0x01,
  kFlowControl = 0x02,
  kBaudRate = 0x03,
  kLineFormat = 0x04,
  kEventCharacter = 0x06,
  kErrorCharacter = 0x07,
  kLatencyTimer = 0x09,
  kBitMode = 0x0B,
};

constexpr std::uint16_t kDropToBoard = 1;
constexpr std::uint16_t kDropToHost = 2;
constexpr std::uint16_t kEightBitsNoParityOneStop = 0x0008;
constexpr std::uint16_t kRtsCts = 0x0100;
constexpr std::uint16_t kRtsOn = 0x0202;
// A short packet waits this long. Some designs are known to lose bytes at 1 ms.
constexpr std::uint16_t kLatencyMs = 2;

constexpr std::size_t kStatusBytes = 2;
constexpr std::uint8_t kOverrun = 0x02;  // in the second status byte

}  // namespace

std::optional<Chip> find_chip(std::uint16_t product_id, std::uint16_t release) {
  // The older FT2232C and D share the first ID, but cannot reach the link's rate.
  if (product_id == 0x6010 && release == 0x0700) return kFt2232h;
  if (product_id == 0x6014 && release == 0x0900) return kFt232h;
  return std::nullopt;
}

Request baud_request(std::uint32_t baud, std::uint16_t port) {
  constexpr std::array<std::uint32_t, 8> kEighthCodes = {0, 3, 2, 4, 1, 5, 6, 7};
  constexpr std::uint32_t kBase12MHz = 1U << 17;
  const std::uint32_t eighths = (8 * 12'000'000 + baud / 2) / baud;
  const std::uint32_t divisor = eighths / 8 | kEighthCodes.at(eighths % 8) << 14 | kBase12MHz;
  return {kBaudRate, static_cast<std::uint16_t>(divisor),
          static_cast<std::uint16_t>(divisor >> 16 << 8 | port)};
}

std::vector<Request> opening_requests(const Chip& chip) {
  const std::uint16_t port = chip.port();
  return {
      {kReset, 0, port},
      {kBitMode, 0, port},
      baud_request(kLinkBaud, port),
      {kLineFormat, kEightBitsNoParityOneStop, port},
      {kEventCharacter, 0, port},
      {kErrorCharacter, 0, port},
      {kFlowControl, 0, static_cast<std::uint16_t>(kRtsCts | port)},
      {kModemLines, kRtsOn, port},
      {kLatencyTimer, kLatencyMs, port},
      {kReset, kDropToBoard, port},
      {kReset, kDropToHost, port},
  };
}

std::uint64_t unpack(ByteSpan transfer, std::size_t packet_bytes, Bytes& data) {
  std::uint64_t overruns = 0;
  // Every packet starts with the status bytes, not only the first of a transfer.
  while (transfer.size() >= kStatusBytes) {
    const ByteSpan packet = transfer.first(std::min(packet_bytes, transfer.size()));
    if ((packet[1] & kOverrun) != 0) ++overruns;
    data.insert(data.end(), packet.begin() + kStatusBytes, packet.end());
    transfer = transfer.subspan(packet.size());
  }
  return overruns;
}

}  // namespace pufstation::usb::ftdi
