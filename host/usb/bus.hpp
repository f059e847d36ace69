#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "host/usb/device.hpp"

struct libusb_context;
struct libusb_device;

namespace pufstation::usb {

// libusb's context, the thread that handles its events, and the bridges that hotplug has reported.
// Thread-safe.
class Bus {
 public:
  // One for the process, for as long as anyone holds it.
  static std::shared_ptr<Bus> shared();

  Bus();
  Bus(const Bus&) = delete;
  Bus& operator=(const Bus&) = delete;
  ~Bus();

  // Named, and in the order of their ports.
  std::vector<Device> devices() const;
  // Null if the device has left.
  std::shared_ptr<libusb_device> find(const Device& device) const;

 private:
  struct Entry {
    std::shared_ptr<libusb_device> reference;
    Device device;
  };

  void arrived(libusb_device* device);
  void left(libusb_device* device);

  libusb_context* context_ = nullptr;
  mutable std::mutex mutex_;
  std::map<libusb_device*, Entry> attached_;
  std::jthread events_;
};

}  // namespace pufstation::usb
