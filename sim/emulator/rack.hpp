#pragma once

#include <filesystem>
#include <map>
#include <ostream>

#include "sim/emulator/usb_device.hpp"

namespace pufstation::emulator {

// Boards behind a hub, on a USB bus that this process and those it starts see in place of the
// machine's. The process must run under umockdev's preload library.
class Rack {
 public:
  // Makes the image of chip `number`, counted from 0.
  using ImageOf = std::function<Image(std::uint32_t number)>;

  Rack(const std::vector<Staging>& stagings, ImageOf image_of, std::ostream& log);

  // Each board whose staging changes is unplugged, and plugged in again as it now is.
  void restage(const std::vector<Staging>& stagings);
  std::vector<Staging> stagings() const;
  // Carries out staged drop-outs. Call it every few milliseconds.
  void tend();

  std::filesystem::path folder() const;

 private:
  struct Slot {
    Staging staging;
    std::shared_ptr<UsbDevice> device;
    unsigned address = 0;
    std::optional<Bridge::Clock::time_point> returns_at;
  };

  void plug(std::size_t index);
  void unplug(std::size_t index);
  void keep_hotplug_sockets();
  unsigned free_address();
  void add_record(const std::string& record);
  void write_log(std::size_t index, const std::string& line);
  void serve(UMockdevIoctlClient* client);

  const ImageOf image_of_;
  const std::size_t count_;
  std::ostream& log_;
  std::mutex log_mutex_;
  std::vector<Slot> slots_;
  unsigned last_address_ = 0;
  unsigned hotplug_sockets_ = 0;
  std::mutex nodes_mutex_;
  // The latest device at each path that has ever been used.
  std::map<std::string, std::shared_ptr<UsbDevice>> nodes_;
  GObjectPtr<UMockdevIoctlBase> handler_;
  GObjectPtr<UMockdevTestbed> testbed_;  // last, so that its thread ends first
};

}  // namespace pufstation::emulator
