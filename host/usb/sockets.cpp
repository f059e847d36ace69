#include "host/usb/sockets.hpp"

#include "host/base/text.hpp"
#include "host/usb/station_list.hpp"
#include "host/usb/usb_transport.hpp"

namespace pufstation::usb {
namespace {

link::Socket socket_for(const std::shared_ptr<Bus>& bus, const Device& chosen) {
  // A handle stays dead after its device returns, so each connection looks the device up anew.
  const auto connect = [bus, chosen] {
    const std::vector<Device> attached = bus->devices();
    const Device* device = find_again(attached, chosen);
    if (device == nullptr) {
      throw link::Disconnected("unplugged from USB port {}; plug it in again", chosen.port);
    }
    return make_transport(Channel(bus, *device));
  };
  return {.serial = chosen.name, .kind = "usb", .connect = connect};
}

std::vector<std::string> names_in(std::string_view choice) {
  const std::size_t colon = choice.find(':');
  if (colon == std::string_view::npos) return {};
  const std::string_view list = choice.substr(colon + 1);
  std::vector<std::string> names;
  for (const std::string_view name : split(list, ',')) names.emplace_back(name);
  if (names.empty() || std::erase(names, "") != 0) {
    throw BadInput("--boards {} has an empty name; write usb or usb:SERIAL,SERIAL",
                   printable(choice));
  }
  return names;
}

}  // namespace

std::vector<Attached> survey() {
  const std::shared_ptr<Bus> bus = Bus::shared();
  const std::vector<std::string> listed = listed_boards();
  std::vector<Attached> attached;
  for (const Device& device : bus->devices()) {
    attached.push_back({device, socket_for(bus, device), is_board(device, listed)});
  }
  return attached;
}

std::vector<Attached> choose_boards(std::string_view choice) {
  const std::vector<std::string> names = names_in(choice);
  const std::shared_ptr<Bus> bus = Bus::shared();
  std::vector<Attached> boards;
  for (const Device& device : choose(bus->devices(), names, listed_boards())) {
    boards.push_back({device, socket_for(bus, device)});
  }
  return boards;
}

std::vector<link::Socket> sockets(std::string_view choice) {
  std::vector<link::Socket> all;
  for (Attached& board : choose_boards(choice)) all.push_back(std::move(board.socket));
  return all;
}

}  // namespace pufstation::usb
