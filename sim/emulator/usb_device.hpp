#pragma once

#include <linux/usbdevice_fs.h>
#include <umockdev.h>

#include <list>

#include "sim/emulator/bridge.hpp"
#include "sim/emulator/descriptors.hpp"
#include "sim/emulator/gobject_ptr.hpp"

namespace pufstation::emulator {

// The open file that holds an interface or a transfer, until its program closes it or dies.
class Owner {
 public:
  Owner() = default;
  explicit Owner(UMockdevIoctlClient* client);

  explicit operator bool() const { return !client_.expired(); }
  UMockdevIoctlClient* get() const { return client_.lock().get(); }

 private:
  std::weak_ptr<UMockdevIoctlClient> client_;
};

// One bridge from the moment it is plugged in, as the kernel's usbfs presents it: interfaces that
// are claimed, and transfers (URBs) that are submitted and reaped. Thread-safe.
class UsbDevice {
 public:
  // Takes a line for each thing that a program does to the device, bulk data apart.
  using Log = std::function<void(const std::string&)>;

  UsbDevice(const Staging& staging, Descriptors descriptors, const Image& image, Log log,
            Bridge::Complaint complain);

  // Returns 0 or an errno value.
  int ioctl(UMockdevIoctlClient* client);
  void unplug();
  bool wants_to_drop_out() const { return bridge_.wants_to_drop_out(); }

 private:
  struct Interface {
    bool kernel_driver = false;  // ftdi_sio is bound
    bool held_elsewhere = false;
    Owner owner;
  };

  struct Urb {
    Owner owner;
    GObjectPtr<UMockdevIoctlData> header;
    GObjectPtr<UMockdevIoctlData> buffer;
    bool finished = false;

    usbdevfs_urb& fields() const { return *reinterpret_cast<usbdevfs_urb*>(header->data); }
    std::span<std::uint8_t> data() const;
    void finish(int error);
  };

  int dispatch(UMockdevIoctlClient* client, unsigned long request);

  int claim(UMockdevIoctlClient* client, unsigned number, bool detach);
  int release(UMockdevIoctlClient* client, unsigned number);
  int name_driver(usbdevfs_getdriver& query) const;
  int bind_driver(unsigned number, bool bound);
  int set_configuration();

  int submit(UMockdevIoctlClient* client);
  int discard(UMockdevIoctlClient* client);
  int reap(UMockdevIoctlClient* client);
  void control(Urb& urb);
  void advance();
  void fill(Urb& urb, unsigned channel);

  const Staging staging_;
  const Descriptors descriptors_;
  const Log log_;
  std::mutex mutex_;
  Bridge bridge_;
  std::vector<Interface> interfaces_;
  std::list<Urb> urbs_;  // in the order of submission
  bool unplugged_ = false;
};

}  // namespace pufstation::emulator
