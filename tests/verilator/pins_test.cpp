// The RTL at the pace of silicon, cycle by cycle.
#include <gmock/gmock.h>

#include "sim/verilator/pin_board.hpp"
#include "sim/verilator/serial_line.hpp"
#include "sim/verilator/verilator_board.hpp"
#include "tests/verilator/conversation.hpp"

namespace pufstation::test {
namespace {

using sim::specify_puf;

constexpr int kCharacterCycles = 80;

class Pins : public testing::Test {
 protected:
  void tick(sim::InputPins inputs) {
    pins_ = board_.tick(inputs);
    line_.sample(pins_.tx, received_);
  }
  void tick_with_rts(bool rts_n) { tick({line_.drive(pins_.cts_n), rts_n}); }

  template <class Step>
  std::vector<Reply> run_until_idle(Step step) {
    for (int cycle = 0, quiet = 0; quiet < kCharacterCycles; ++cycle) {
      if (cycle == 20'000'000) throw std::runtime_error("the board hangs");
      step();
      quiet = pins_.busy || !line_.idle() ? 0 : quiet + 1;
    }
    return replies_in(std::exchange(received_, {}));
  }
  std::vector<Reply> finish() {
    return run_until_idle([&] { tick_with_rts(false); });
  }

  // Drives the RX pin without the line, with bits of `bit_cycles` each.
  void bang(const Bytes& bytes, double bit_cycles, bool stop_bit = true) {
    for (const std::uint8_t byte : bytes) {
      const unsigned bits = unsigned{stop_bit} << 9 | byte << 1;
      for (int bit = 0; bit < 10; ++bit) {
        for (owed_cycles_ += bit_cycles; owed_cycles_ >= 1; --owed_cycles_) {
          tick({.rx = (bits >> bit & 1) != 0});
        }
      }
    }
  }

  static std::vector<Reply> hurried(const Bytes& requests) {
    return test::exchange(*sim::make_verilator_board({}, {}, 1), requests);
  }

  Bytes mixed_requests() const {
    Bytes requests = hello(100, 1);
    for (std::uint32_t sequence = 0; sequence < 6; ++sequence) {
      requests = requests + measure(sequence, sequence % 2 == 0 ? hbn_ : ring_, 62);
    }
    return requests;
  }

  sim::PinBoard board_{
      {}, {[](const PufSpec& puf) { return sim::make_chip(puf, {}); }, 1}, sim::Pace::kSilicon};
  sim::SerialLine line_{sim::clocks_per_bit(sim::Pace::kSilicon)};
  sim::OutputPins pins_;
  Bytes received_;
  double owed_cycles_ = 0;
  Settings hbn_{.puf = specify_puf("hbn", {}), .votes = 4, .delays = {3, 8}};
  Settings ring_{.puf = specify_puf("br", {.xor_width = 3}), .votes = 5, .rounds = 2};
};

TEST_F(Pins, CarryTheSameBytesAsAHurriedBoard) {
  line_.send(mixed_requests());
  EXPECT_EQ(finish(), hurried(mixed_requests()));
}

TEST_F(Pins, LoseNothingWhenTheHostStallsAtRandomAndObeysCtsLate) {
  Random random(1);
  bool rts_n = false;
  int cycles_stopped = 0;
  int cts_delay = 0;
  bool cts_was_obeyed = false;
  line_.send(mixed_requests());
  const std::vector<Reply> replies = run_until_idle([&] {
    if (random.below(4000) == 0) rts_n = !rts_n;
    // An FTDI chip may start three more characters.
    cts_delay = pins_.cts_n ? cts_delay + 1 : 0;
    const bool obeys = cts_delay > 3 * kCharacterCycles;
    cts_was_obeyed |= obeys;
    tick({line_.drive(obeys), rts_n});
    cycles_stopped = rts_n ? cycles_stopped + 1 : 0;
    if (cycles_stopped > kCharacterCycles + 3 && !pins_.tx)
      throw std::runtime_error("RTS# ignored");
  });
  EXPECT_TRUE(cts_was_obeyed);
  EXPECT_EQ(replies, hurried(mixed_requests()));
}

TEST_F(Pins, ToleratesABaudRateThreePercentOffButNotHalf) {
  for (const double bit_cycles : {7.76, 8.24}) {
    bang(measure(1, ring_, 50), bit_cycles);
    EXPECT_EQ(finish(), hurried(measure(1, ring_, 50))) << bit_cycles;
  }
  bang(hello(1, 1), 16);
  EXPECT_THAT(finish(), testing::IsEmpty());
}

TEST_F(Pins, IgnoresGlitchesAndCharactersWithoutAStopBit) {
  const Bytes request = hello(1, 1);
  for (const std::uint8_t byte : request) {
    bang({byte}, 8);
    for (int cycle = 0; cycle < 20; ++cycle) tick({.rx = cycle >= 2});
    bang({0x55}, 8, false);
    for (int cycle = 0; cycle < 8; ++cycle) tick({});
  }
  EXPECT_EQ(finish(), hurried(request));
}

TEST_F(Pins, EveryEvaluationGetsItsRestAndExactlyItsSettlingTime) {
  for (const auto& [asked, wanted] : {std::pair{0, 64}, {1, 1}, {8, 8}, {9, 9}, {700, 700}}) {
    ring_.settle_cycles = asked;
    line_.send(measure(1, ring_, 3));
    std::vector<std::pair<int, int>> evaluations;
    int resting = 0;
    run_until_idle([&] {
      tick_with_rts(false);
      if (pins_.run && resting > 0) {
        EXPECT_GE(resting, 2);
        evaluations.emplace_back();
      }
      resting = pins_.run ? 0 : resting + 1;
      if (pins_.run) ++evaluations.back().first;
      if (pins_.closing) ++evaluations.back().second;
    });
    EXPECT_EQ(evaluations, std::vector(3 * 2 * 5, std::pair{wanted, std::min(wanted, 8)}));
  }
}

TEST_F(Pins, AResetInMidReplyForgetsTheSessionAndAllWork) {
  line_.send(hello(1, 77) + measure(2, hbn_, 20));
  while (received_.size() < 300) tick_with_rts(false);
  board_.reset();
  for (int cycle = 0; cycle < 2 * kCharacterCycles; ++cycle) tick_with_rts(false);
  received_.clear();
  line_.send(measure(3, hbn_, 2));
  EXPECT_EQ(finish(), hurried(measure(3, hbn_, 2)));
}

}  // namespace
}  // namespace pufstation::test
