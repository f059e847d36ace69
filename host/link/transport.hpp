#pragma once

#include <functional>
#include <memory>
#include <string>

#include "host/base/error.hpp"
#include "host/bits/bit_matrix.hpp"

namespace pufstation::link {

// The board is gone, or was never there. It may come back.
class Disconnected : public Failure {
  using Failure::Failure;
};

// A byte stream to one board: USB, Verilator or model. One thread at a time uses it.
// Neither call waits for the outside world, and both may throw Disconnected.
class Transport {
 public:
  enum class Activity {
    kWorking,  // a simulated board has more to compute: call receive() again soon
    kWaiting,  // bytes may arrive by themselves
    kIdle,     // a simulated board will say nothing more until it is sent something
  };

  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  // Queues all of `bytes`.
  virtual void send(ByteSpan bytes) = 0;
  // Appends what has arrived. A simulated board does a slice of its work (under 0.1 s) here.
  virtual Activity receive(Bytes& bytes) = 0;
  // Times that the bridge chip reported lost bytes.
  virtual std::uint64_t overruns() const { return 0; }
};

// A place where a board is expected.
struct Socket {
  std::string serial;
  std::string kind;  // "usb", "verilator" or "model"
  // Called again to rejoin. Throws Disconnected while the board is absent, or another Error that
  // gives the remedy.
  std::function<std::unique_ptr<Transport>()> connect;
  std::string suffix;  // the end of `serial` that the user added, to tell trays apart

  std::string own_serial() const { return serial.substr(0, serial.size() - suffix.size()); }
};

}  // namespace pufstation::link
