#pragma once

#include <optional>
#include <string>

#include "host/bits/bit_matrix.hpp"
#include "sim/emulator/staging.hpp"

namespace pufstation::emulator {

// What a USB device says about itself.
struct Descriptors {
  Bytes device;
  Bytes configuration;  // with its interfaces and endpoints
  std::string manufacturer;
  std::string product;
  std::string serial;
  bool high_speed = true;
  bool configured = true;

  // The answer to GET_DESCRIPTOR, or nothing where the device stalls.
  std::optional<Bytes> find(std::uint8_t type, std::uint8_t index) const;
};

Descriptors describe_bridge(const Staging& staging, const std::string& serial);
Descriptors describe_hub();

// The device's entry in sysfs and udev, in umockdev's record format.
std::string device_record(const Descriptors& descriptors, const std::string& sysfs_path,
                          unsigned address);
std::string node_path(unsigned address);

}  // namespace pufstation::emulator
