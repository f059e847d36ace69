#pragma once

#include <libusb.h>

#include <memory>

namespace pufstation::usb {

using TransferPtr = std::unique_ptr<libusb_transfer, decltype(&libusb_free_transfer)>;

inline TransferPtr new_transfer() { return {libusb_alloc_transfer(0), libusb_free_transfer}; }

// How a transfer ended, as a libusb error.
inline int error_of(const libusb_transfer& transfer) {
  if (transfer.status == LIBUSB_TRANSFER_COMPLETED) return LIBUSB_SUCCESS;
  return transfer.status == LIBUSB_TRANSFER_NO_DEVICE ? LIBUSB_ERROR_NO_DEVICE : LIBUSB_ERROR_IO;
}

}  // namespace pufstation::usb
