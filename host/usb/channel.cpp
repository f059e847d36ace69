#include "host/usb/channel.hpp"

#include <array>
#include <future>

#include "host/link/transport.hpp"
#include "host/usb/transfer.hpp"

namespace pufstation::usb {
namespace {

constexpr unsigned kControlTimeoutMs = 2000;
constexpr int kOnlyConfiguration = 1;

// Queues every request at once; the control endpoint takes them in order. Returns a libusb error.
int send_all(libusb_device_handle* handle, const std::vector<ftdi::Request>& requests) {
  struct Pending {
    TransferPtr transfer = new_transfer();
    std::array<std::uint8_t, LIBUSB_CONTROL_SETUP_SIZE> setup{};
    std::promise<void> returned;
  };
  const auto on_return = [](libusb_transfer* done) {
    // Moved out first, since the waiting thread frees the rest as soon as it wakes.
    std::promise(std::move(static_cast<Pending*>(done->user_data)->returned)).set_value();
  };
  std::vector<Pending> all(requests.size());
  std::vector<std::future<void>> waits;
  int error = LIBUSB_SUCCESS;
  for (std::size_t at = 0; at < all.size() && error == LIBUSB_SUCCESS; ++at) {
    Pending& pending = all[at];
    libusb_fill_control_setup(pending.setup.data(), LIBUSB_REQUEST_TYPE_VENDOR, requests[at].code,
                              requests[at].value, requests[at].index, 0);
    libusb_fill_control_transfer(pending.transfer.get(), handle, pending.setup.data(), on_return,
                                 &pending, kControlTimeoutMs);
    std::future<void> wait = pending.returned.get_future();
    error = libusb_submit_transfer(pending.transfer.get());
    if (error == LIBUSB_SUCCESS) waits.push_back(std::move(wait));
  }
  for (std::size_t at = 0; at < waits.size(); ++at) {
    waits[at].wait();
    if (error == LIBUSB_SUCCESS) error = error_of(*all[at].transfer);
  }
  return error;
}

}  // namespace

Channel::Channel(std::shared_ptr<Bus> bus, Device device)
    : bus_(std::move(bus)), device_(std::move(device)) {
  const std::shared_ptr<libusb_device> found = bus_->find(device_);
  if (!found) fail(LIBUSB_ERROR_NO_DEVICE);
  libusb_device_handle* opened = nullptr;
  check(libusb_open(found.get(), &opened));
  handle_.reset(opened, [interface = chip().interface](libusb_device_handle* handle) {
    libusb_release_interface(handle, interface);
    libusb_close(handle);
  });

  configure();
  // Takes ftdi_sio off the claimed interface alone, and puts it back on release.
  check(libusb_set_auto_detach_kernel_driver(opened, 1));
  check(libusb_claim_interface(opened, chip().interface));

  const int packet_bytes = libusb_get_max_packet_size(found.get(), chip().in_endpoint);
  check(packet_bytes);
  packet_bytes_ = packet_bytes;
  check(send_all(opened, ftdi::opening_requests(chip())));
}

// Setting the configuration that is already active would reset both channels.
void Channel::configure() const {
  int active = 0;
  check(libusb_get_configuration(handle(), &active));
  if (active == kOnlyConfiguration) return;
  const int status = libusb_set_configuration(handle(), kOnlyConfiguration);
  if (status == LIBUSB_ERROR_OTHER) {
    throw Failure(
        "the USB controller has no endpoints left for port {} (some serve only 19 boards); move "
        "boards to another controller or host, and join the databases with 'pufstation merge'",
        device_.port);
  }
  check(status);
}

void Channel::check(int status) const {
  if (status < 0) fail(status);
}

void Channel::fail(int status) const {
  switch (status) {
    case LIBUSB_ERROR_NO_DEVICE:
      throw link::Disconnected("unplugged from USB port {}; plug it in again", device_.port);
    case LIBUSB_ERROR_ACCESS:
      throw link::Disconnected(
          "no permission to open /dev/bus/usb/{:03}/{:03}; install the udev rule as "
          "docs/bring-up.md shows, then plug the board in again",
          device_.bus, device_.address);
    case LIBUSB_ERROR_BUSY:
      throw link::Disconnected(
          "its USB interface is busy; stop the program that holds it, which "
          "'fuser -v /dev/bus/usb/{:03}/{:03}' names",
          device_.bus, device_.address);
    case LIBUSB_ERROR_NO_MEM:
      throw link::Disconnected(
          "the kernel's memory for USB transfers is used up; as root, write a larger number than "
          "16 to /sys/module/usbcore/parameters/usbfs_memory_mb");
    default:
      throw link::Disconnected("USB failed on port {} ({}); try another cable or a powered hub",
                               device_.port, libusb_strerror(status));
  }
}

}  // namespace pufstation::usb
