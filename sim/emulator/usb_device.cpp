#include "sim/emulator/usb_device.hpp"

#include <linux/usb/ch9.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <bitset>
#include <cstring>

namespace pufstation::emulator {
namespace {

constexpr std::uint32_t kCapabilities =
    USBDEVFS_CAP_ZERO_PACKET | USBDEVFS_CAP_BULK_CONTINUATION | USBDEVFS_CAP_NO_PACKET_SIZE_LIM |
    USBDEVFS_CAP_BULK_SCATTER_GATHER | USBDEVFS_CAP_REAP_AFTER_DISCONNECT;

// The client died in the middle of a call, or passed a null pointer.
struct BadAddress {};

// A copy of the client's memory behind a pointer. umockdev writes changes back when the call ends.
GObjectPtr<UMockdevIoctlData> resolve(UMockdevIoctlData* parent, std::size_t offset,
                                      std::size_t size) {
  GObjectPtr<UMockdevIoctlData> data(umockdev_ioctl_data_resolve(parent, offset, size, nullptr));
  if (!data) throw BadAddress();
  return data;
}

template <class Argument>
Argument& argument(UMockdevIoctlClient* client) {
  return *reinterpret_cast<Argument*>(
      resolve(umockdev_ioctl_client_get_arg(client), 0, sizeof(Argument))->data);
}

// Channel A has endpoints 0x81 and 0x02, channel B 0x83 and 0x04.
std::optional<unsigned> channel_of(std::uint8_t endpoint) {
  if (endpoint == 0x81 || endpoint == 0x02) return 0;
  if (endpoint == 0x83 || endpoint == 0x04) return 1;
  return std::nullopt;
}

}  // namespace

// umockdev's own `connected` stays true for a program killed during a call, but it drops the
// object.
Owner::Owner(UMockdevIoctlClient* client) {
  using Life = std::shared_ptr<UMockdevIoctlClient>;
  GObject* object = &client->parent_instance;
  if (g_object_get_data(object, "life") == nullptr) {
    g_object_set_data_full(object, "life", new Life(client, [](auto*) {}),
                           [](gpointer life) { delete static_cast<Life*>(life); });
  }
  client_ = *static_cast<Life*>(g_object_get_data(object, "life"));
}

std::span<std::uint8_t> UsbDevice::Urb::data() const {
  return buffer ? std::span(buffer->data, buffer->data_len) : std::span<std::uint8_t>();
}

void UsbDevice::Urb::finish(int error) {
  if (!std::exchange(finished, true)) fields().status = -error;
}

UsbDevice::UsbDevice(const Staging& staging, Descriptors descriptors, const Image& image, Log log,
                     Bridge::Complaint complain)
    : staging_(staging),
      descriptors_(std::move(descriptors)),
      log_(std::move(log)),
      bridge_(staging, image, std::move(complain)),
      interfaces_(bridge_.channels()) {
  // Linux keeps ftdi_sio off the JTAG channel of an Arrow USB Blaster.
  interfaces_.front().kernel_driver = staging.foreign;
  interfaces_.back().kernel_driver = !staging.busy;
  interfaces_.back().held_elsewhere = staging.busy;
}

int UsbDevice::ioctl(UMockdevIoctlClient* client) {
  const std::lock_guard lock(mutex_);
  urbs_.remove_if([](const Urb& urb) { return !urb.owner; });
  const unsigned long request = umockdev_ioctl_client_get_request(client);
  try {
    if (request == USBDEVFS_REAPURBNDELAY) return reap(client);
    return unplugged_ ? ENODEV : dispatch(client, request);
  } catch (const BadAddress&) {
    return EFAULT;
  }
}

int UsbDevice::dispatch(UMockdevIoctlClient* client, unsigned long request) {
  switch (request) {
    case USBDEVFS_SUBMITURB:
      return submit(client);
    case USBDEVFS_DISCARDURB:
      return discard(client);
    case USBDEVFS_GET_CAPABILITIES:
      log_("open");
      argument<std::uint32_t>(client) = kCapabilities;
      return 0;
    case USBDEVFS_CLAIMINTERFACE:
      return claim(client, argument<unsigned>(client), false);
    case USBDEVFS_DISCONNECT_CLAIM:
      return claim(client, argument<usbdevfs_disconnect_claim>(client).interface, true);
    case USBDEVFS_RELEASEINTERFACE:
      return release(client, argument<unsigned>(client));
    case USBDEVFS_GETDRIVER:
      return name_driver(argument<usbdevfs_getdriver>(client));
    case USBDEVFS_IOCTL: {
      const auto& command = argument<usbdevfs_ioctl>(client);
      return bind_driver(command.ifno, command.ioctl_code == USBDEVFS_CONNECT);
    }
    case USBDEVFS_SETCONFIGURATION:
      return set_configuration();
    case USBDEVFS_RESET:
      log_("reset");
      return 0;
    case USBDEVFS_CLEAR_HALT:
    case USBDEVFS_SETINTERFACE:
      return 0;
    default:
      return ENOTTY;
  }
}

void UsbDevice::unplug() {
  const std::lock_guard lock(mutex_);
  unplugged_ = true;
  bridge_.power_off();
  for (Urb& urb : urbs_) urb.finish(ESHUTDOWN);
}

int UsbDevice::claim(UMockdevIoctlClient* client, unsigned number, bool detach) {
  if (number >= interfaces_.size() || !descriptors_.configured) return ENOENT;
  Interface& interface = interfaces_[number];
  if (interface.owner.get() == client) return 0;
  if (detach && interface.kernel_driver) bind_driver(number, false);
  if (interface.owner || interface.held_elsewhere || interface.kernel_driver) return EBUSY;
  log_(fmt::format("claim {}", number));
  interface.owner = Owner(client);
  return 0;
}

int UsbDevice::release(UMockdevIoctlClient* client, unsigned number) {
  if (number >= interfaces_.size() || interfaces_[number].owner.get() != client) return EINVAL;
  log_(fmt::format("release {}", number));
  interfaces_[number].owner = {};
  for (Urb& urb : urbs_) {
    if (channel_of(urb.fields().endpoint) == number) urb.finish(ESHUTDOWN);
  }
  return 0;
}

int UsbDevice::name_driver(usbdevfs_getdriver& query) const {
  if (query.interface >= interfaces_.size()) return ENODATA;
  const Interface& interface = interfaces_[query.interface];
  if (!interface.kernel_driver && !interface.owner && !interface.held_elsewhere) return ENODATA;
  g_strlcpy(query.driver, interface.kernel_driver ? "ftdi_sio" : "usbfs", sizeof query.driver);
  return 0;
}

int UsbDevice::bind_driver(unsigned number, bool bound) {
  if (number >= interfaces_.size()) return EINVAL;
  Interface& interface = interfaces_[number];
  if (interface.owner || interface.held_elsewhere) return EBUSY;
  if (interface.kernel_driver == bound) return bound ? EBUSY : ENODATA;
  log_(fmt::format("{} {}", bound ? "attach" : "detach", number));
  interface.kernel_driver = bound;
  return 0;
}

int UsbDevice::set_configuration() {
  log_("configure");
  if (!descriptors_.configured) return ENOMEM;
  const auto in_use = [](const Interface& interface) {
    return interface.kernel_driver || interface.owner || interface.held_elsewhere;
  };
  return std::ranges::any_of(interfaces_, in_use) ? EBUSY : 0;
}

int UsbDevice::submit(UMockdevIoctlClient* client) {
  Urb urb{Owner(client), resolve(umockdev_ioctl_client_get_arg(client), 0, sizeof(usbdevfs_urb))};
  usbdevfs_urb& fields = urb.fields();
  if (fields.buffer_length < 0) return EINVAL;
  if (fields.buffer_length > 0) {
    urb.buffer = resolve(urb.header.get(), offsetof(usbdevfs_urb, buffer), fields.buffer_length);
  }
  fields.actual_length = 0;
  if (fields.type == USBDEVFS_URB_TYPE_CONTROL) {
    if (urb.data().size() < sizeof(Setup)) return EINVAL;
    control(urb);
  } else {
    const std::optional<unsigned> channel = channel_of(fields.endpoint);
    if (!channel || *channel >= interfaces_.size()) return ENOENT;
    if (interfaces_[*channel].owner.get() != client) return EBUSY;
    if (staging_.no_memory) return ENOMEM;
  }
  urbs_.push_back(std::move(urb));
  return 0;
}

void UsbDevice::control(Urb& urb) {
  Setup setup;
  std::memcpy(&setup, urb.data().data(), sizeof setup);
  log_(fmt::format("control {:02x} {:02x} {:04x} {:04x}", setup.type, setup.request, setup.value,
                   setup.index));
  std::optional<Bytes> answer;
  if ((setup.type & USB_TYPE_MASK) == USB_TYPE_VENDOR) {
    answer = bridge_.control(setup);
  } else if (setup.request == USB_REQ_GET_DESCRIPTOR) {
    answer = descriptors_.find(setup.value >> 8, setup.value & 0xFF);
  }
  if (answer) {
    const std::span room = urb.data().subspan(sizeof setup);
    urb.fields().actual_length = std::min(answer->size(), room.size());
    std::copy_n(answer->begin(), urb.fields().actual_length, room.begin());
  }
  urb.finish(answer ? 0 : EPIPE);
}

int UsbDevice::discard(UMockdevIoctlClient* client) {
  gulong address = 0;
  std::memcpy(&address, umockdev_ioctl_client_get_arg(client)->data, sizeof address);
  for (Urb& urb : urbs_) {
    if (urb.owner.get() == client && urb.header->client_addr == address && !urb.finished) {
      urb.finish(ENOENT);
      return 0;
    }
  }
  return EINVAL;
}

int UsbDevice::reap(UMockdevIoctlClient* client) {
  advance();
  const auto urb = std::ranges::find_if(
      urbs_, [&](const Urb& each) { return each.finished && each.owner.get() == client; });
  if (urb == urbs_.end()) return unplugged_ ? ENODEV : EAGAIN;
  const auto pointer = resolve(umockdev_ioctl_client_get_arg(client), 0, sizeof(void*));
  umockdev_ioctl_data_set_ptr(pointer.get(), 0, urb->header.get());
  urbs_.erase(urb);
  return 0;
}

// Data moves when the client asks what has finished, which libusb does without pause.
void UsbDevice::advance() {
  std::bitset<256> blocked;  // endpoints whose oldest transfer has to wait
  for (Urb& urb : urbs_) {
    usbdevfs_urb& fields = urb.fields();
    if (urb.finished || blocked[fields.endpoint]) continue;
    const unsigned channel = channel_of(fields.endpoint).value();
    if ((fields.endpoint & USB_DIR_IN) != 0) {
      fill(urb, channel);
    } else {
      fields.actual_length += bridge_.write(channel, urb.data().subspan(fields.actual_length));
      if (fields.actual_length == fields.buffer_length) urb.finish(0);
    }
    blocked[fields.endpoint] = !urb.finished;
  }
}

// A transfer ends when it is full, or with a short packet.
void UsbDevice::fill(Urb& urb, unsigned channel) {
  usbdevfs_urb& fields = urb.fields();
  while (!urb.finished) {
    const std::optional<Bytes> packet = bridge_.read_packet(channel, Bridge::Clock::now());
    if (!packet) return;
    const std::span room = urb.data().subspan(fields.actual_length);
    if (packet->size() > room.size()) return urb.finish(EOVERFLOW);
    std::ranges::copy(*packet, room.begin());
    fields.actual_length += packet->size();
    if (packet->size() < bridge_.packet_bytes() || packet->size() == room.size()) urb.finish(0);
  }
}

}  // namespace pufstation::emulator
