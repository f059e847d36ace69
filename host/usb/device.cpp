#include "host/usb/device.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "host/base/error.hpp"
#include "host/base/text.hpp"

namespace pufstation::usb {
namespace {

std::string port_name(const Device& device) { return "port-" + device.port; }

// A serial is whatever was written to the EEPROM. Only a plain one can stand in a list of names.
bool has_usable_serial(const Device& device) {
  const auto plain = [](unsigned char letter) {
    return std::isgraph(letter) != 0 && letter != ',' && letter != '@';
  };
  return !device.serial.empty() && !device.serial.starts_with("port-") &&
         std::ranges::all_of(device.serial, plain);
}

std::string full_name(const Device& device) {
  return has_usable_serial(device) ? device.serial + "@" + device.port : port_name(device);
}

std::string list_names(const std::vector<Device>& devices) {
  std::vector<std::string> names;
  names.reserve(devices.size());
  for (const Device& device : devices) names.push_back(device.name);
  return devices.empty() ? "none" : list_some(names);
}

std::vector<Device> all_boards(const std::vector<Device>& attached,
                               const std::vector<std::string>& listed) {
  std::vector<Device> boards = attached;
  std::erase_if(boards, [&](const Device& device) { return !is_board(device, listed); });
  if (!boards.empty()) return boards;
  if (attached.empty()) {
    throw Failure(
        "no board is attached by USB; plug one in, or use simulated boards with --boards model:4 "
        "or --boards verilator:2");
  }
  throw Failure(
      "no attached FTDI device ({}) is known to be a board; name yours with --boards usb:NAME, or "
      "use simulated boards with --boards model:4 or --boards verilator:2",
      list_names(attached));
}

Device named_device(const std::vector<Device>& attached, const std::string& name) {
  std::vector<Device> found = attached;
  std::erase_if(found, [&](const Device& device) { return !answers_to(device, name); });
  if (found.empty()) {
    throw Failure(
        "no USB board is called '{}' (attached: {}); check its cable, or use simulated boards "
        "with --boards model:4",
        printable(name), list_names(attached));
  }
  if (found.size() > 1) {
    throw BadInput("{} devices share the serial {}; choose among {}", found.size(), name,
                   list_names(found));
  }
  // A twin keeps its long name while the other is away.
  if (name == full_name(found.front())) found.front().name = name;
  return found.front();
}

}  // namespace

void assign_names(std::vector<Device>& devices) {
  std::map<std::string_view, int> uses;
  for (const Device& device : devices) ++uses[device.serial];
  for (Device& device : devices) {
    const bool unique = has_usable_serial(device) && uses[device.serial] == 1;
    device.name = unique ? device.serial : full_name(device);
  }
}

bool answers_to(const Device& device, std::string_view name) {
  return (name == device.serial && has_usable_serial(device)) || name == full_name(device) ||
         name == port_name(device);
}

bool is_cyc1000(const Device& device) {
  // Trenz's other boards carry the same programmer, and some add their module number to its name.
  const std::size_t module = device.product.find("TEI");
  return device.product.starts_with("Arrow USB Blaster") &&
         (module == std::string::npos || device.product.substr(module).starts_with("TEI0003"));
}

bool is_board(const Device& device, const std::vector<std::string>& listed) {
  return is_cyc1000(device) || device.product.starts_with("pufstation") ||
         std::ranges::any_of(listed, [&](const auto& name) { return answers_to(device, name); });
}

std::vector<Device> choose(const std::vector<Device>& attached,
                           const std::vector<std::string>& names,
                           const std::vector<std::string>& listed) {
  if (names.empty()) return all_boards(attached, listed);
  std::vector<Device> chosen;
  for (const std::string& name : names) {
    Device device = named_device(attached, name);
    if (std::ranges::count(chosen, device.port, &Device::port) != 0) {
      throw BadInput("--boards names {} twice; name each board once", device.name);
    }
    chosen.push_back(std::move(device));
  }
  return chosen;
}

const Device* find_again(const std::vector<Device>& attached, const Device& chosen) {
  const bool follows_serial = chosen.name == chosen.serial;
  const Device* moved = nullptr;
  int elsewhere = 0;
  for (const Device& device : attached) {
    // Whatever else was plugged into the same port meanwhile is not ours to touch.
    if (device.serial != chosen.serial || device.product != chosen.product) continue;
    if (device.port == chosen.port) return &device;
    moved = &device;
    ++elsewhere;
  }
  return follows_serial && elsewhere == 1 ? moved : nullptr;
}

}  // namespace pufstation::usb
