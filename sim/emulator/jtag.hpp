#pragma once

#include "sim/emulator/fpga.hpp"

namespace pufstation::emulator {

// A 10CL025's JTAG port, as far as a volatile load uses it. Whatever bitstream is shifted in, the
// FPGA then starts with `image`.
class JtagPort {
 public:
  JtagPort(Fpga& fpga, Image image) : fpga_(fpga), image_(std::move(image)) {}

  // One cycle of TCK. Returns TDO.
  bool clock(bool tms, bool tdi);

 private:
  void update_instruction();

  Fpga& fpga_;
  Image image_;
  std::size_t state_ = 0;
  std::uint32_t instruction_ = 0;
  std::uint32_t shifter_ = 0;
  unsigned shifter_bits_ = 1;
  bool has_bitstream_ = false;
};

}  // namespace pufstation::emulator
