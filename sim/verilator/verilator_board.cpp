#include "sim/verilator/verilator_board.hpp"

#include <chrono>

#include "sim/verilator/pin_board.hpp"
#include "sim/verilator/serial_line.hpp"

namespace pufstation::sim {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kSlice = std::chrono::milliseconds(5);
constexpr unsigned kCyclesBetweenGlances = 512;
// Longer than a character takes from the RX pin to the busy LED.
constexpr unsigned kQuietCycles = 16;

class VerilatorBoard final : public link::Transport {
 public:
  VerilatorBoard(const PufSpec& wanted, FabricStandIn fabric)
      : board_(wanted, std::move(fabric), Pace::kHurried) {}

  void send(ByteSpan bytes) override {
    line_.send(bytes);
    quiet_cycles_ = 0;
  }

  // The clock stops while the board has nothing to do.
  Activity receive(Bytes& bytes) override {
    const auto deadline = Clock::now() + kSlice;
    for (unsigned cycle = 1; quiet_cycles_ < kQuietCycles; ++cycle) {
      if (cycle % kCyclesBetweenGlances == 0 && Clock::now() > deadline) return Activity::kWorking;
      pins_ = board_.tick({.rx = line_.drive(pins_.cts_n)});
      line_.sample(pins_.tx, bytes);
      quiet_cycles_ = pins_.busy || !line_.idle() ? 0 : quiet_cycles_ + 1;
    }
    return Activity::kIdle;
  }

 private:
  PinBoard board_;
  SerialLine line_{clocks_per_bit(Pace::kHurried)};
  OutputPins pins_;
  unsigned quiet_cycles_ = 0;
};

}  // namespace

std::unique_ptr<link::Transport> make_verilator_board(const PufSpec& wanted,
                                                      const ChipConditions& conditions,
                                                      std::uint64_t noise_seed) {
  const auto make = [conditions](const PufSpec& puf) { return make_chip(puf, conditions); };
  return std::make_unique<VerilatorBoard>(wanted, FabricStandIn(make, noise_seed));
}

}  // namespace pufstation::sim
