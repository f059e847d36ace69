#include "sim/emulator/jtag.hpp"

#include <array>

namespace pufstation::emulator {
namespace {

// The TAP controller of IEEE 1149.1.
// clang-format off
enum State : std::uint8_t {
  kReset, kIdle,
  kSelectDr, kCaptureDr, kShiftDr, kExit1Dr, kPauseDr, kExit2Dr, kUpdateDr,
  kSelectIr, kCaptureIr, kShiftIr, kExit1Ir, kPauseIr, kExit2Ir, kUpdateIr,
};
// By state, then TMS.
constexpr std::array<std::array<State, 2>, 16> kNext = {{
  {kIdle, kReset}, {kIdle, kSelectDr},
  {kCaptureDr, kSelectIr}, {kShiftDr, kExit1Dr}, {kShiftDr, kExit1Dr}, {kPauseDr, kUpdateDr},
  {kPauseDr, kExit2Dr}, {kShiftDr, kUpdateDr}, {kIdle, kSelectDr},
  {kCaptureIr, kReset}, {kShiftIr, kExit1Ir}, {kShiftIr, kExit1Ir}, {kPauseIr, kUpdateIr},
  {kPauseIr, kExit2Ir}, {kShiftIr, kUpdateIr}, {kIdle, kSelectDr},
}};
// clang-format on

constexpr std::uint32_t kIdcodeOf10cl025 = 0x020F30DD;
constexpr unsigned kInstructionBits = 10;
constexpr std::uint32_t kProgram = 0x002;
constexpr std::uint32_t kStartUp = 0x003;
constexpr std::uint32_t kIdcode = 0x006;

}  // namespace

bool JtagPort::clock(bool tms, bool tdi) {
  const bool tdo = (shifter_ & 1) != 0;
  if (state_ == kReset) {
    instruction_ = kIdcode;
  } else if (state_ == kCaptureIr) {
    shifter_ = 1;
    shifter_bits_ = kInstructionBits;
  } else if (state_ == kCaptureDr) {
    shifter_ = instruction_ == kIdcode ? kIdcodeOf10cl025 : 0;
    shifter_bits_ = instruction_ == kIdcode ? 32 : 1;
  } else if (state_ == kShiftDr || state_ == kShiftIr) {
    shifter_ = shifter_ >> 1 | std::uint32_t{tdi} << (shifter_bits_ - 1);
    has_bitstream_ |= state_ == kShiftDr && instruction_ == kProgram;
  }
  state_ = kNext.at(state_).at(tms ? 1 : 0);
  if (state_ == kUpdateIr) update_instruction();
  return tdo;
}

void JtagPort::update_instruction() {
  instruction_ = shifter_;
  if (instruction_ == kProgram) fpga_.configure({});
  if (instruction_ == kStartUp && std::exchange(has_bitstream_, false)) fpga_.configure(image_);
}

}  // namespace pufstation::emulator
