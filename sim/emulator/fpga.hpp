#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "host/link/transport.hpp"

namespace pufstation::emulator {

// What an FPGA can be configured with.
using Image = std::function<std::unique_ptr<link::Transport>()>;

// Somebody else's design, which sends back whatever it receives.
std::unique_ptr<link::Transport> make_echo();

// An FPGA that runs on a thread of its own, with the bridge chip's two buffers before its UART.
// It pauses while the buffer towards the host is full, as RTS would make it. Thread-safe.
class Fpga {
 public:
  explicit Fpga(std::size_t buffer_bytes);

  // An empty image leaves it unconfigured: deaf and silent.
  void configure(Image image);
  // Starts an idle design afresh. A simulated chip's noise would otherwise repeat in each program.
  void renew();

  // Both return how many bytes they moved.
  std::size_t write(ByteSpan bytes);
  std::size_t read(std::span<std::uint8_t> bytes);
  std::size_t readable() const;

  void drop_written();
  void drop_readable();

 private:
  void run(const std::stop_token& stop);

  const std::size_t buffer_bytes_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Image image_;
  bool reload_ = false;
  bool working_ = false;
  Bytes from_host_;
  Bytes to_host_;
  std::jthread thread_;
};

}  // namespace pufstation::emulator
