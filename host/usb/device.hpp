#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/usb/ftdi.hpp"

namespace pufstation::usb {

// An attached FTDI bridge as the kernel describes it. Learning this sends nothing to the device.
struct Device {
  std::string port;  // as the kernel writes it: "1-2.4"
  unsigned bus = 0;
  unsigned address = 0;
  ftdi::Chip chip;
  std::string product;
  std::string serial;  // may be blank, or shared with other devices
  // The serial if it tells the device from the others; else "SERIAL@1-2.4" or "port-1-2.4".
  std::string name;
};

void assign_names(std::vector<Device>& devices);

// Whether `name` is the device's serial, its port, or both, in the forms above.
bool answers_to(const Device& device, std::string_view name);

bool is_cyc1000(const Device& device);

// Whether the device may be used without being named: its descriptors show a supported board, or
// the station lists it. The same USB IDs are on many unrelated devices.
bool is_board(const Device& device, const std::vector<std::string>& listed);

// The devices that `names` name, or with no names every board. Throws if one is missing or
// ambiguous, or if that leaves none.
std::vector<Device> choose(const std::vector<Device>& attached,
                           const std::vector<std::string>& names,
                           const std::vector<std::string>& listed);

// Where a device chosen earlier is now, or null.
const Device* find_again(const std::vector<Device>& attached, const Device& chosen);

}  // namespace pufstation::usb
