#pragma once

#include "sim/emulator/fpga.hpp"

namespace pufstation::emulator {

// An eavesdropper's board. It passes on and records the readouts of its first session, and gives
// those in every later one, in sound frames, whatever the challenges.
Image with_replay(Image honest);

}  // namespace pufstation::emulator
