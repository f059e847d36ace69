#include "sim/emulator/descriptors.hpp"

#include <fmt/format.h>
#include <linux/usb/ch9.h>

#include <array>

namespace pufstation::emulator {
namespace {

// USB descriptors are little-endian, as is every machine that this runs on.
template <class Descriptor>
void append(const Descriptor& descriptor, Bytes& bytes) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(&descriptor);
  bytes.insert(bytes.end(), first, first + descriptor.bLength);
}

Bytes describe_device(usb_device_descriptor device) {
  device.bLength = USB_DT_DEVICE_SIZE;
  device.bDescriptorType = USB_DT_DEVICE;
  device.bcdUSB = 0x0200;
  device.bMaxPacketSize0 = 64;
  device.bNumConfigurations = 1;
  Bytes bytes;
  append(device, bytes);
  return bytes;
}

// One vendor interface for each channel, with a bulk endpoint in each direction.
Bytes describe_configuration(std::uint8_t channels, std::uint16_t packet_bytes) {
  const std::uint16_t size =
      USB_DT_CONFIG_SIZE + channels * (USB_DT_INTERFACE_SIZE + 2 * USB_DT_ENDPOINT_SIZE);
  Bytes bytes;
  append(usb_config_descriptor{USB_DT_CONFIG_SIZE, USB_DT_CONFIG, size, channels, 1, 0,
                               USB_CONFIG_ATT_ONE, 250},
         bytes);
  for (std::uint8_t channel = 0; channel < channels; ++channel) {
    append(usb_interface_descriptor{USB_DT_INTERFACE_SIZE, USB_DT_INTERFACE, channel, 0, 2,
                                    USB_CLASS_VENDOR_SPEC, 0xFF, 0xFF, 2},
           bytes);
    for (const std::uint8_t endpoint : {USB_DIR_IN | (2 * channel + 1), 2 * channel + 2}) {
      append(usb_endpoint_descriptor{USB_DT_ENDPOINT_SIZE, USB_DT_ENDPOINT, endpoint,
                                     USB_ENDPOINT_XFER_BULK, packet_bytes},
             bytes);
    }
  }
  return bytes;
}

std::string product_string(const Staging& staging) {
  if (staging.foreign) return staging.ft232h ? "Single RS232-HS" : "Dual RS232-HS";
  return staging.ft232h ? "pufstation FT232H" : "Arrow USB Blaster";
}

}  // namespace

std::optional<Bytes> Descriptors::find(std::uint8_t type, std::uint8_t index) const {
  if (type == USB_DT_DEVICE) return device;
  if (type == USB_DT_CONFIG) return configuration;
  if (type != USB_DT_STRING) return std::nullopt;
  if (index == 0) return Bytes{4, USB_DT_STRING, 0x09, 0x04};  // US English
  const std::array strings = {manufacturer, product, serial};
  if (index > strings.size() || strings.at(index - 1).empty()) return std::nullopt;
  Bytes utf16 = {0, USB_DT_STRING};
  for (const std::uint8_t letter : strings.at(index - 1)) utf16.insert(utf16.end(), {letter, 0});
  utf16[0] = utf16.size();
  return utf16;
}

Descriptors describe_bridge(const Staging& staging, const std::string& serial) {
  usb_device_descriptor device{.idVendor = 0x0403, .iManufacturer = 1, .iProduct = 2};
  device.idProduct = staging.ft232h ? 0x6014 : 0x6010;
  device.bcdDevice = staging.ft232h ? 0x0900 : 0x0700;
  device.iSerialNumber = staging.blank_serial ? 0 : 3;
  return {
      .device = describe_device(device),
      .configuration =
          describe_configuration(staging.ft232h ? 1 : 2, staging.full_speed ? 64 : 512),
      .manufacturer = "pufstation emulator",
      .product = product_string(staging),
      .serial = staging.blank_serial ? "" : serial,
      .high_speed = !staging.full_speed,
      .configured = !staging.no_endpoints,
  };
}

Descriptors describe_hub() {
  return {.device = describe_device(
              {.bDeviceClass = USB_CLASS_HUB, .idVendor = 0x1D6B, .idProduct = 0x0002}),
          .configuration = describe_configuration(0, 0)};
}

std::string node_path(unsigned address) { return fmt::format("/dev/bus/usb/001/{:03}", address); }

std::string device_record(const Descriptors& descriptors, const std::string& sysfs_path,
                          unsigned address) {
  const Bytes& device = descriptors.device;
  std::string record = fmt::format(
      "P: {}\nN: {}\nE: SUBSYSTEM=usb\nE: DEVTYPE=usb_device\nE: DEVNAME={}\nE: BUSNUM=001\n"
      "E: DEVNUM={:03}\nH: descriptors={:02x}{:02x}\n",
      sysfs_path, node_path(address).substr(std::string_view("/dev/").size()), node_path(address),
      address, fmt::join(device, ""), fmt::join(descriptors.configuration, ""));
  const auto attribute = [&](std::string_view name, const auto& value) {
    record += fmt::format("A: {}={}\\n\n", name, value);
  };
  attribute("busnum", 1);
  attribute("devnum", address);
  attribute("speed", descriptors.high_speed ? 480 : 12);
  record += descriptors.configured ? "A: bConfigurationValue=1\\n\n" : "A: bConfigurationValue=\n";
  attribute("idVendor", fmt::format("{:02x}{:02x}", device[9], device[8]));
  attribute("idProduct", fmt::format("{:02x}{:02x}", device[11], device[10]));
  if (!descriptors.manufacturer.empty()) attribute("manufacturer", descriptors.manufacturer);
  if (!descriptors.product.empty()) attribute("product", descriptors.product);
  if (!descriptors.serial.empty()) attribute("serial", descriptors.serial);
  return record;
}

}  // namespace pufstation::emulator
