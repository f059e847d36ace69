#pragma once

#include "sim/verilator/fabric_stand_in.hpp"

namespace pufstation::sim {

enum class Pace {
  kSilicon,  // every cycle that a real board takes: 6 Mbaud from 48 MHz, and the fabrics' waits
  kHurried,  // the same bytes sooner: a UART bit, a hold and a run take one cycle each
};

constexpr unsigned clocks_per_bit(Pace pace) { return pace == Pace::kSilicon ? 8 : 1; }

// The board's inputs, named as on the FPGA.
struct InputPins {
  bool rx = true;
  bool rts_n = false;
};

// Aligned so that it is returned in a register.
struct alignas(8) OutputPins {
  bool tx = true;
  bool cts_n = true;
  bool busy = false;  // an LED: the board has a request or a reply in hand
  bool run = false;   // this and the next are probes on the fabrics' controls
  bool closing = false;
};

// The RTL of a board, one clock cycle at a time.
class PinBoard {
 public:
  // Loads the first image of rtl/images.svh that holds `wanted`, or else the first of all.
  PinBoard(const PufSpec& wanted, FabricStandIn fabric, Pace pace);
  ~PinBoard();

  void reset();
  OutputPins tick(InputPins pins);

 private:
  struct Model;
  std::unique_ptr<Model> model_;
};

}  // namespace pufstation::sim
