#pragma once

#include "sim/emulator/jtag.hpp"

namespace pufstation::emulator {

// FTDI's serial engine (application note AN_108), wired to a JTAG port.
class Mpsse {
 public:
  explicit Mpsse(JtagPort port) : port_(std::move(port)) {}

  // Runs the commands that `bytes` complete, and appends what they read to `answers`.
  void execute(ByteSpan bytes, Bytes& answers);
  void reset() { unfinished_.clear(); }

 private:
  void run(ByteSpan command, Bytes& answers);
  void shift(ByteSpan command, Bytes& answers);
  std::uint8_t shift_bits(std::uint8_t opcode, std::uint8_t data, unsigned count);

  JtagPort port_;
  Bytes unfinished_;
  bool tms_ = true;
  bool tdi_ = false;
};

}  // namespace pufstation::emulator
