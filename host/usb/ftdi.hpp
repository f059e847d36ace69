#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "host/bits/bit_matrix.hpp"

// FTDI's vendor protocol, as far as a UART with RTS/CTS needs it.
namespace pufstation::usb::ftdi {

inline constexpr std::uint16_t kVendor = 0x0403;
inline constexpr std::uint32_t kLinkBaud = 6'000'000;

// A supported bridge chip, and the channel of it that is wired to the FPGA's UART.
struct Chip {
  std::string_view name;
  std::uint8_t interface = 0;
  std::uint8_t in_endpoint = 0;
  std::uint8_t out_endpoint = 0;
  bool has_jtag = false;  // a second channel is free to load images

  constexpr std::uint16_t port() const { return interface + 1; }
};

inline constexpr Chip kFt2232h{"FT2232H", 1, 0x83, 0x04, true};
inline constexpr Chip kFt232h{"FT232H", 0, 0x81, 0x02, false};

std::optional<Chip> find_chip(std::uint16_t product_id, std::uint16_t release);

// A vendor control request without data.
struct Request {
  std::uint8_t code = 0;
  std::uint16_t value = 0;
  std::uint16_t index = 0;
};

// For 733 baud to 6 Mbaud.
Request baud_request(std::uint32_t baud, std::uint16_t port);
// What turns a channel in any state into the board's link, with both buffers empty.
std::vector<Request> opening_requests(const Chip& chip);

// Appends the data of one IN transfer to `data`. Returns how many packets reported an overrun.
std::uint64_t unpack(ByteSpan transfer, std::size_t packet_bytes, Bytes& data);

}  // namespace pufstation::usb::ftdi
