#pragma once

#include <string>
#include <vector>

#include "host/link/transport.hpp"
#include "host/usb/device.hpp"

namespace pufstation::usb {

// An attached bridge. Nothing is sent to it before `socket.connect` is called.
struct Attached {
  Device device;
  link::Socket socket;
  bool is_board = true;  // if not, it must be left alone
};

// Every attached FT2232H and FT232H.
std::vector<Attached> survey();

inline bool is_usb(std::string_view choice) {
  return choice == "usb" || choice.starts_with("usb:");
}

// The boards of "usb" or "usb:NAME,...". Throws if there is none, or if a named one is missing.
std::vector<Attached> choose_boards(std::string_view choice);

std::vector<link::Socket> sockets(std::string_view choice);

}  // namespace pufstation::usb
