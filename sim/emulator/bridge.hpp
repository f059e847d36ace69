#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <optional>

#include "sim/emulator/mpsse.hpp"
#include "sim/emulator/staging.hpp"

namespace pufstation::emulator {

// The setup packet of a control transfer.
struct Setup {
  std::uint8_t type = 0;
  std::uint8_t request = 0;
  std::uint16_t value = 0;
  std::uint16_t index = 0;
  std::uint16_t length = 0;
};

// An FT2232H with JTAG on channel A and the FPGA's UART on channel B, or an FT232H with the UART
// alone. It shares no code or constant with host/usb, so that each checks the other.
class Bridge {
 public:
  using Clock = std::chrono::steady_clock;
  using Complaint = std::function<void(const std::string&)>;

  // `complain` is told, once, why the host's bytes do not reach the FPGA.
  Bridge(const Staging& staging, const Image& image, Complaint complain);

  unsigned channels() const { return staging_.ft232h ? 1 : 2; }
  std::size_t packet_bytes() const { return staging_.full_speed ? 64 : 512; }

  // The data that a vendor request returns, or nothing where the chip stalls.
  std::optional<Bytes> control(const Setup& setup);
  // Returns how many bytes the chip had room for.
  std::size_t write(unsigned channel, ByteSpan bytes);
  // The next IN packet with its status bytes, if one is full or the latency timer has run out.
  std::optional<Bytes> read_packet(unsigned channel, Clock::time_point now);

  bool wants_to_drop_out() const {
    return staging_.drop_out_after && bytes_read_ >= *staging_.drop_out_after;
  }
  void power_off() { fpga_.configure({}); }

 private:
  struct Channel {
    double baud = 9600;
    std::uint16_t line_format = 8;
    std::uint8_t flow_control = 0;
    std::uint8_t bit_mode = 0;
    std::uint8_t latency_ms = 16;
    std::uint8_t errors = 0;  // reported in the next packet
    Clock::time_point last_packet;
    bool last_was_empty = false;
  };

  bool is_uart(unsigned channel) const { return channel + 1 == channels(); }
  std::optional<Bytes> control_channel(unsigned channel, const Setup& setup);
  void purge(unsigned channel, std::uint16_t which);
  bool link_works(Channel& uart);
  Bytes status(Channel& channel) const;
  std::size_t readable(unsigned channel) const;
  void read(unsigned channel, std::span<std::uint8_t> data);

  Staging staging_;
  Complaint complain_;
  std::string last_complaint_;
  Fpga fpga_;
  Mpsse mpsse_;
  Bytes mpsse_answers_;
  std::array<Channel, 2> channels_;
  std::array<std::uint16_t, 128> eeprom_{};
  std::atomic<std::uint64_t> bytes_read_ = 0;
};

}  // namespace pufstation::emulator
