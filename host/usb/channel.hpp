#pragma once

#include <memory>

#include "host/usb/bus.hpp"

struct libusb_device_handle;

namespace pufstation::usb {

// A bridge's data channel: opened, claimed and set up as the board's UART. The other channel and
// its kernel driver are left alone. Throws as `fail` does.
class Channel {
 public:
  Channel(std::shared_ptr<Bus> bus, Device device);

  libusb_device_handle* handle() const { return handle_.get(); }
  const ftdi::Chip& chip() const { return device_.chip; }
  std::size_t packet_bytes() const { return packet_bytes_; }

  // Throws a libusb error, with its remedy, as link::Disconnected: once that is applied, the board
  // can rejoin its run.
  [[noreturn]] void fail(int status) const;

 private:
  void check(int status) const;
  void configure() const;

  std::shared_ptr<Bus> bus_;
  Device device_;
  std::shared_ptr<libusb_device_handle> handle_;
  std::size_t packet_bytes_ = 0;
};

}  // namespace pufstation::usb
