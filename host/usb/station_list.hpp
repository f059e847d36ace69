#pragma once

#include <string>
#include <vector>

namespace pufstation::usb {

// The devices that this station may use although their descriptors do not show a board: the
// names in /etc/pufstation/boards and in the user's ~/.config/pufstation/boards.
std::vector<std::string> listed_boards();

}  // namespace pufstation::usb
