#include "sim/verilator/pin_board.hpp"

#include <Vsimulated_board.h>
#include <Vsimulated_board__Dpi.h>

#include <mutex>

namespace pufstation::sim {
namespace {

// Verilator's contexts and models register themselves in globals as they come and go.
std::mutex verilator_globals;

// Left alone, each context would start a thread for every core.
struct SingleThreadedContext : VerilatedContext {
  SingleThreadedContext() { threads(1); }
};

FabricStandIn& stand_in_at(std::uint64_t address) {
  return *reinterpret_cast<FabricStandIn*>(address);
}

}  // namespace

struct PinBoard::Model {
  explicit Model(FabricStandIn stand_in) : fabric(std::move(stand_in)) {}

  FabricStandIn fabric;
  SingleThreadedContext context;
  Vsimulated_board rtl{&context};
};

PinBoard::PinBoard(const PufSpec& wanted, FabricStandIn fabric, Pace pace) {
  const std::scoped_lock lock(verilator_globals);
  model_ = std::make_unique<Model>(std::move(fabric));
  Vsimulated_board& rtl = model_->rtl;
  rtl.stand_in_i = reinterpret_cast<std::uintptr_t>(&model_->fabric);
  rtl.wanted_fabric_i = wanted.fabric;
  rtl.wanted_variant_i = wanted.variant;
  rtl.physics_version_i = kPhysicsVersion;
  rtl.hurry_i = pace == Pace::kHurried;
  reset();
}

PinBoard::~PinBoard() {
  const std::scoped_lock lock(verilator_globals);
  model_.reset();
}

void PinBoard::reset() {
  model_->rtl.rst_i = 1;
  for (int cycle = 0; cycle < 4; ++cycle) tick({});
  model_->rtl.rst_i = 0;
}

OutputPins PinBoard::tick(InputPins pins) {
  Vsimulated_board& rtl = model_->rtl;
  rtl.rx_i = pins.rx;
  rtl.rts_ni = pins.rts_n;
  rtl.clk_i = 0;
  rtl.eval();
  rtl.clk_i = 1;
  rtl.eval();
  return {rtl.tx_o != 0, rtl.cts_no != 0, rtl.busy_o != 0, rtl.run_o != 0, rtl.closing_o != 0};
}

}  // namespace pufstation::sim

// The functions that simulated_board.sv imports.

using pufstation::sim::FabricStandIn;
using pufstation::sim::stand_in_at;

void pufstation_request_byte(unsigned long long stand_in, unsigned char data) {
  stand_in_at(stand_in).add_request_byte(data);
}

void pufstation_begin_request(unsigned long long stand_in, unsigned char variant,
                              unsigned short challenge_bits, unsigned short run_cycles) {
  stand_in_at(stand_in).begin_request(variant, challenge_bits, run_cycles);
}

svBit pufstation_evaluate(unsigned long long stand_in, unsigned char fabric, unsigned char chains,
                          unsigned long long tuning, unsigned char tap,
                          const svBitVecVal* challenge, svBitVecVal* response) {
  constexpr std::size_t kWords = FabricStandIn::kWords;
  return stand_in_at(stand_in).evaluate({fabric, chains, tuning, tap},
                                        std::span<const std::uint32_t, kWords>(challenge, kWords),
                                        std::span<std::uint32_t, kWords>(response, kWords));
}
