#include "host/usb/bus.hpp"

#include <fmt/format.h>
#include <libusb.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>

#include "host/base/error.hpp"

namespace pufstation::usb {
namespace {

// Between passes over the devices: completions gather, and other threads get libusb's locks.
constexpr auto kBatchTime = std::chrono::microseconds(500);

std::string port_path(libusb_device* device) {
  std::array<std::uint8_t, 7> ports{};
  const int depth = std::max(0, libusb_get_port_numbers(device, ports.data(), ports.size()));
  return fmt::format("{}-{}", libusb_get_bus_number(device),
                     fmt::join(ports.begin(), ports.begin() + depth, "."));
}

// The kernel's copy of a string descriptor. Asking the device would mean opening it.
std::string cached_string(const std::string& port, std::string_view attribute) {
  std::string text;
  std::ifstream file(fmt::format("/sys/bus/usb/devices/{}/{}", port, attribute));
  std::getline(file, text);
  return text;
}

}  // namespace

std::shared_ptr<Bus> Bus::shared() {
  static std::mutex mutex;
  static std::weak_ptr<Bus> current;
  const std::lock_guard lock(mutex);
  std::shared_ptr<Bus> bus = current.lock();
  if (!bus) current = bus = std::make_shared<Bus>();
  return bus;
}

Bus::Bus() {
  if (const int status = libusb_init(&context_); status != LIBUSB_SUCCESS) {
    throw Failure(
        "this machine offers no USB ({}); in a container pass /dev/bus/usb through, or use "
        "simulated boards with --boards model:4",
        libusb_strerror(status));
  }
  const auto on_hotplug = [](libusb_context*, libusb_device* device, libusb_hotplug_event event,
                             void* self) {
    auto& bus = *static_cast<Bus*>(self);
    event == LIBUSB_HOTPLUG_EVENT_DEVICE_ARRIVED ? bus.arrived(device) : bus.left(device);
    return 0;
  };
  libusb_hotplug_register_callback(
      context_, LIBUSB_HOTPLUG_EVENT_DEVICE_ARRIVED | LIBUSB_HOTPLUG_EVENT_DEVICE_LEFT,
      LIBUSB_HOTPLUG_ENUMERATE, ftdi::kVendor, LIBUSB_HOTPLUG_MATCH_ANY, LIBUSB_HOTPLUG_MATCH_ANY,
      on_hotplug, this, nullptr);
  events_ = std::jthread([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      libusb_handle_events(context_);
      std::this_thread::sleep_for(kBatchTime);
    }
  });
}

Bus::~Bus() {
  events_.request_stop();
  libusb_interrupt_event_handler(context_);
  events_.join();
  attached_.clear();
  libusb_exit(context_);
}

void Bus::arrived(libusb_device* device) {
  libusb_device_descriptor descriptor{};
  libusb_get_device_descriptor(device, &descriptor);
  const auto chip = ftdi::find_chip(descriptor.idProduct, descriptor.bcdDevice);
  if (!chip) return;
  const std::string port = port_path(device);
  Entry entry{{libusb_ref_device(device), libusb_unref_device},
              {.port = port,
               .bus = libusb_get_bus_number(device),
               .address = libusb_get_device_address(device),
               .chip = *chip,
               .product = cached_string(port, "product"),
               .serial = cached_string(port, "serial")}};
  const std::lock_guard lock(mutex_);
  attached_.insert_or_assign(device, std::move(entry));
}

void Bus::left(libusb_device* device) {
  const std::lock_guard lock(mutex_);
  attached_.erase(device);
}

std::vector<Device> Bus::devices() const {
  std::vector<Device> devices;
  {
    const std::lock_guard lock(mutex_);
    for (const auto& [key, entry] : attached_) devices.push_back(entry.device);
  }
  std::ranges::sort(devices, [](const Device& first, const Device& second) {
    return strverscmp(first.port.c_str(), second.port.c_str()) < 0;
  });
  assign_names(devices);
  return devices;
}

std::shared_ptr<libusb_device> Bus::find(const Device& device) const {
  const std::lock_guard lock(mutex_);
  for (const auto& [key, entry] : attached_) {
    if (entry.device.bus == device.bus && entry.device.address == device.address) {
      return entry.reference;
    }
  }
  return nullptr;
}

}  // namespace pufstation::usb
