#include "host/usb/usb_transport.hpp"

#include <algorithm>
#include <array>
#include <condition_variable>

#include "host/usb/transfer.hpp"

namespace pufstation::usb {
namespace {

// 32 KiB in flight a board, so that 218 boards fit the kernel's default of 16 MiB twice over.
// The reads cover 27 ms of the link, should the bus's thread be kept waiting.
constexpr std::size_t kReads = 4;
constexpr std::size_t kReadBytes = 4096;
constexpr std::size_t kWriteBytes = 16384;
// A foreign image may talk without end. What nobody collects beyond this counts as an overrun.
constexpr std::size_t kMostUncollectedBytes = 16 << 20;

struct Transfer {
  TransferPtr usb = new_transfer();
  Bytes buffer;
  bool in_flight = false;
};

class UsbTransport final : public link::Transport {
 public:
  explicit UsbTransport(Channel channel) : channel_(std::move(channel)) {
    const std::lock_guard lock(mutex_);
    for (Transfer& read : reads()) {
      read.buffer.resize(kReadBytes);
      submit(read, channel_.chip().in_endpoint);
    }
  }

  // libusb owns a transfer until its callback has run, cancelled or not.
  ~UsbTransport() override {
    std::unique_lock lock(mutex_);
    stop(LIBUSB_ERROR_INTERRUPTED);
    for (Transfer& transfer : transfers_) {
      if (transfer.in_flight) libusb_cancel_transfer(transfer.usb.get());
    }
    returned_.wait(lock, [this] { return std::ranges::none_of(transfers_, &Transfer::in_flight); });
  }

  void send(ByteSpan bytes) override {
    const std::lock_guard lock(mutex_);
    unsent_.insert(unsent_.end(), bytes.begin(), bytes.end());
    write_next();
    if (error_ != LIBUSB_SUCCESS) channel_.fail(error_);
  }

  Activity receive(Bytes& bytes) override {
    const std::lock_guard lock(mutex_);
    if (error_ != LIBUSB_SUCCESS && received_.empty()) channel_.fail(error_);
    bytes.insert(bytes.end(), received_.begin(), received_.end());
    received_.clear();
    return Activity::kWaiting;
  }

  std::uint64_t overruns() const override {
    const std::lock_guard lock(mutex_);
    return overruns_;
  }

 private:
  std::span<Transfer> reads() { return std::span(transfers_).first(kReads); }
  Transfer& write() { return transfers_.back(); }

  void stop(int error) {
    if (error_ == LIBUSB_SUCCESS) error_ = error;
  }

  // No timeout: the board may hold CTS for as long as it measures. Acquisition notices a stall.
  void submit(Transfer& transfer, std::uint8_t endpoint) {
    if (error_ != LIBUSB_SUCCESS) return;
    libusb_fill_bulk_transfer(
        transfer.usb.get(), channel_.handle(), endpoint, transfer.buffer.data(),
        static_cast<int>(transfer.buffer.size()),
        [](libusb_transfer* done) { static_cast<UsbTransport*>(done->user_data)->complete(done); },
        this, 0);
    stop(libusb_submit_transfer(transfer.usb.get()));
    transfer.in_flight = error_ == LIBUSB_SUCCESS;
  }

  // One write at a time is enough: the chip's own buffer bridges the gap to the next.
  void write_next() {
    if (write().in_flight || unsent_.empty()) return;
    const auto end = unsent_.begin() + std::min(unsent_.size(), kWriteBytes);
    write().buffer.assign(unsent_.begin(), end);
    unsent_.erase(unsent_.begin(), end);
    submit(write(), channel_.chip().out_endpoint);
  }

  void keep(ByteSpan packets) {
    overruns_ += ftdi::unpack(packets, channel_.packet_bytes(), received_);
    if (received_.size() > kMostUncollectedBytes) {
      received_.clear();
      ++overruns_;
    }
  }

  // On the bus's thread.
  void complete(const libusb_transfer* done) {
    const std::lock_guard lock(mutex_);
    Transfer& transfer = *std::ranges::find(transfers_, done, [](auto& t) { return t.usb.get(); });
    transfer.in_flight = false;
    if (done->status != LIBUSB_TRANSFER_COMPLETED) {
      stop(error_of(*done));
    } else if (&transfer == &write()) {
      write_next();
    } else {
      keep(ByteSpan(transfer.buffer).first(done->actual_length));
      submit(transfer, channel_.chip().in_endpoint);
    }
    returned_.notify_one();
  }

  Channel channel_;
  mutable std::mutex mutex_;
  std::condition_variable returned_;
  std::array<Transfer, kReads + 1> transfers_;
  Bytes unsent_;
  Bytes received_;
  std::uint64_t overruns_ = 0;
  int error_ = LIBUSB_SUCCESS;  // the first; nothing is submitted after it
};

}  // namespace

std::unique_ptr<link::Transport> make_transport(Channel channel) {
  auto transport = std::make_unique<UsbTransport>(std::move(channel));
  transport->send({});  // throws if the reads could not be queued
  return transport;
}

}  // namespace pufstation::usb
