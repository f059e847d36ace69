#include "sim/emulator/rack.hpp"

#include <algorithm>

#include "sim/emulator/replay.hpp"
#include "sim/physics/catalog.hpp"

namespace pufstation::emulator {
namespace {

using namespace std::chrono_literals;

constexpr unsigned kFirstBoardAddress = 3;  // after the root hub and the hub
constexpr unsigned kLastAddress = 127;
constexpr auto kDropOutTime = 300ms;
constexpr const char* kHubPath = "/devices/usb1/1-1";

std::string sysfs_path(std::size_t index) { return fmt::format("{}/1-1.{}", kHubPath, index + 1); }

void check(GError* error) {
  if (error != nullptr) throw Failure("umockdev failed: {}", error->message);
}

}  // namespace

Rack::Rack(const std::vector<Staging>& stagings, ImageOf image_of, std::ostream& log)
    : image_of_(std::move(image_of)),
      count_(stagings.size()),
      log_(log),
      slots_(count_, Slot{.staging = {.unplugged = true}}),
      handler_(umockdev_ioctl_base_new()),
      testbed_(umockdev_testbed_new()) {
  // The loader only warns of a missing preload library, and the command would meet real devices.
  if (umockdev_in_mock_environment() == FALSE) {
    throw Failure("libumockdev-preload.so.0 is not loaded; install the package umockdev");
  }
  const auto on_ioctl = +[](UMockdevIoctlBase*, UMockdevIoctlClient* client, Rack* rack) {
    rack->serve(client);
    return gboolean{TRUE};
  };
  g_signal_connect(handler_.get(), "handle-ioctl", G_CALLBACK(on_ioctl), this);
  // umockdev calls it critical when a program is killed during a call. Here that is routine.
  g_log_set_handler(
      nullptr, G_LOG_LEVEL_CRITICAL, [](auto...) {}, nullptr);
  add_record(device_record(describe_hub(), "/devices/usb1", 1));
  add_record(device_record(describe_hub(), kHubPath, 2));
  restage(stagings);
}

void Rack::restage(const std::vector<Staging>& stagings) {
  for (std::size_t index = 0; index < count_; ++index) {
    if (slots_[index].staging == stagings[index]) continue;
    unplug(index);
    slots_[index] = {.staging = stagings[index]};
    if (!stagings[index].unplugged) plug(index);
  }
}

std::vector<Staging> Rack::stagings() const {
  std::vector<Staging> all(count_);
  std::ranges::transform(slots_, all.begin(), &Slot::staging);
  return all;
}

// umockdev names a program's hotplug socket after its descriptor, so that the next program with
// the same number would replace it. It sends events to every name that starts so.
void Rack::keep_hotplug_sockets() {
  std::error_code gone;
  for (const auto& entry : std::filesystem::directory_iterator(folder(), gone)) {
    const std::filesystem::path& path = entry.path();
    if (!path.filename().string().starts_with("event") || path.has_extension()) continue;
    std::filesystem::rename(path, fmt::format("{}.{}", path.string(), ++hotplug_sockets_), gone);
  }
}

void Rack::tend() {
  keep_hotplug_sockets();
  for (std::size_t index = 0; index < count_; ++index) {
    Slot& slot = slots_[index];
    if (slot.device && slot.device->wants_to_drop_out()) {
      unplug(index);
      slot.staging.drop_out_after.reset();
      slot.returns_at = Bridge::Clock::now() + kDropOutTime;
    } else if (slot.returns_at && Bridge::Clock::now() >= *slot.returns_at) {
      slot.returns_at.reset();
      plug(index);
    }
  }
}

std::filesystem::path Rack::folder() const {
  const std::unique_ptr<char, decltype(&g_free)> root(umockdev_testbed_get_root_dir(testbed_.get()),
                                                      g_free);
  return root.get();
}

void Rack::plug(std::size_t index) {
  Slot& slot = slots_[index];
  const Staging& staging = slot.staging;
  const Descriptors descriptors =
      describe_bridge(staging, sim::chip_serial(staging.same_serial ? 0 : index));
  const Image image = image_of_(staging.other_chip ? index + kMostBoards : index);
  slot.address = free_address();
  slot.device = std::make_shared<UsbDevice>(
      staging, descriptors, staging.replay ? with_replay(image) : image,
      [this, index](const std::string& line) { write_log(index, line); },
      [index](const std::string& line) {
        fmt::print(stderr, "emulated board {}: {}\n", index + 1, line);
      });

  const std::string node = node_path(slot.address);
  std::unique_lock lock(nodes_mutex_);
  const bool is_new = nodes_.insert_or_assign(node, slot.device).second;
  lock.unlock();
  // The handler stays for good: a program that opens a node without one is ended by umockdev.
  GError* error = nullptr;
  if (is_new) umockdev_testbed_attach_ioctl(testbed_.get(), node.c_str(), handler_.get(), &error);
  check(error);

  write_log(index, "plug");
  add_record(device_record(descriptors, sysfs_path(index), slot.address));
  if (staging.no_permission) {
    std::filesystem::permissions(folder().concat(node), std::filesystem::perms::none);
  }
}

void Rack::unplug(std::size_t index) {
  const std::shared_ptr<UsbDevice> device = std::move(slots_[index].device);
  if (!device) return;
  write_log(index, "unplug");
  device->unplug();
  const std::string path = "/sys" + sysfs_path(index);
  umockdev_testbed_uevent(testbed_.get(), path.c_str(), "remove");
  umockdev_testbed_remove_device(testbed_.get(), path.c_str());
}

// As in the kernel, a device that returns gets a new address.
unsigned Rack::free_address() {
  const auto in_use = [&](const Slot& slot) {
    return slot.device && slot.address == last_address_;
  };
  do {
    last_address_ = std::max(kFirstBoardAddress, (last_address_ + 1) % (kLastAddress + 1));
  } while (std::ranges::any_of(slots_, in_use));
  return last_address_;
}

void Rack::add_record(const std::string& record) {
  GError* error = nullptr;
  umockdev_testbed_add_from_string(testbed_.get(), record.c_str(), &error);
  check(error);
}

void Rack::write_log(std::size_t index, const std::string& line) {
  const std::lock_guard lock(log_mutex_);
  log_ << index + 1 << ' ' << line << '\n' << std::flush;
}

// On the testbed's thread.
void Rack::serve(UMockdevIoctlClient* client) {
  std::unique_lock lock(nodes_mutex_);
  const std::shared_ptr<UsbDevice> device = nodes_.at(umockdev_ioctl_client_get_devnode(client));
  lock.unlock();
  const int error = device->ioctl(client);
  // An emulated node always polls as ready, so a waiting program would spin through its boards.
  if (error == EAGAIN) std::this_thread::sleep_for(1000us / count_);
  umockdev_ioctl_client_complete(client, error == 0 ? 0 : -1, error);
}

}  // namespace pufstation::emulator
