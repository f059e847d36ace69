#include "host/acquire/rack.hpp"

#include <gmock/gmock.h>

#include "host/acquire/capability.hpp"
#include "host/acquire/fingerprint.hpp"
#include "sim/faults/faulty_link.hpp"
#include "sim/model/model_board.hpp"
#include "tests/support/fleets.hpp"

namespace pufstation::acquire {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;
using Activity = link::Transport::Activity;
using Connect = std::function<std::unique_ptr<link::Transport>()>;

std::unique_ptr<link::Transport> chip(const PufSpec& puf, std::uint32_t number) {
  return sim::make_model_board(puf, {.number = number, .noise = 0}, 1);
}

link::Socket socket_of(std::uint32_t number, Connect connect) {
  return {sim::chip_serial(number), "model", std::move(connect)};
}

// Passes a board's first replies on, and then does `afterwards` in place of receiving.
class Failing final : public link::Transport {
 public:
  Failing(std::unique_ptr<link::Transport> board, int replies,
          std::function<Activity(Bytes&)> afterwards)
      : board_(std::move(board)), replies_(replies), afterwards_(std::move(afterwards)) {}

  void send(ByteSpan bytes) override { board_->send(bytes); }
  Activity receive(Bytes& bytes) override {
    return replies_-- > 0 ? board_->receive(bytes) : afterwards_(bytes);
  }

 private:
  std::unique_ptr<link::Transport> board_;
  int replies_;
  std::function<Activity(Bytes&)> afterwards_;
};

Activity unplugged(Bytes&) { throw link::Disconnected("unplugged"); }

class RackTest : public ::testing::Test {
 protected:
  Rack rack_of(std::vector<link::Socket> sockets) {
    Rack rack(std::move(sockets), 2, progress, status, {.silence = 5ms, .absence = 0s});
    rack.take_fingerprints(puf);
    return rack;
  }

  // Board 0 fails after a few replies, and `next` is found in its socket from then on.
  Rack rack_where_first(const std::function<Activity(Bytes&)>& fails, const Connect& next) {
    const Connect first = [=, this, is_new = true]() mutable -> std::unique_ptr<link::Transport> {
      if (!std::exchange(is_new, false)) return next();
      return std::make_unique<Failing>(chip(puf, 0), 4, fails);
    };
    return rack_of({socket_of(0, first), socket_of(1, [this] { return chip(puf, 1); })});
  }

  std::vector<Rack::Measured> measure(Rack& rack) {
    return rack.measure(settings, {&challenges, 1});
  }

  void expect_right(const Rack::Measured& measured, std::size_t board) {
    ASSERT_EQ(measured.per_delay.size(), 1);
    EXPECT_EQ(measured.per_delay[0].rounds[0], truth[board].rounds[0]) << "board " << board;
  }

  Progress progress;
  RackStatus status;
  PufSpec puf = sim::specify_puf("arbiter", {});
  Settings settings{.puf = puf, .votes = 99, .rounds = 2};
  BitMatrix challenges = testing::challenges_of("random:20000", 64);
  std::vector<Readouts> truth = testing::simulated_boards(puf, 8, challenges);
};

TEST_F(RackTest, AThousandFaultsChangeNoReadout) {
  const auto injected = std::make_shared<std::atomic<std::uint64_t>>();
  std::vector<link::Socket> sockets;
  for (std::uint32_t number = 0; number < 8; ++number) {
    sockets.push_back(sim::with_faults(socket_of(number, [=, this] { return chip(puf, number); }),
                                       {.rate = 0.02, .seed = number, .injected = injected}));
  }
  Rack rack(std::move(sockets), 2, progress, status);
  rack.take_fingerprints(puf);
  while (*injected < 1000) {
    const std::vector<Rack::Measured> measured = measure(rack);
    ASSERT_EQ(describe_failures(rack), "");
    for (std::size_t board = 0; board < 8; ++board) expect_right(measured[board], board);
  }
  for (const BoardStatus& board : status.snapshot()) {
    EXPECT_GT(board.errors.damaged_frames, 0);
    EXPECT_GT(board.errors.retries, 0);
    EXPECT_GT(board.errors.timeouts, 0);
    EXPECT_GT(board.errors.rejoins, 0);
  }
}

TEST_F(RackTest, ABoardRejoinsAfterUnpluggingSilenceOrBabble) {
  const auto silent = [](Bytes&) { return Activity::kWaiting; };
  const auto babbling = [](Bytes& bytes) {
    bytes.resize(bytes.size() + 4096, 0x55);
    return Activity::kWorking;
  };
  for (const auto& fails :
       std::vector<std::function<Activity(Bytes&)>>{unplugged, silent, babbling}) {
    Rack rack = rack_where_first(fails, [this] { return chip(puf, 0); });
    expect_right(measure(rack)[0], 0);
    EXPECT_EQ(rack.status(0).errors.rejoins, 1);
  }
}

TEST_F(RackTest, AnotherChipOrImageUnderTheSameNameAddsNothing) {
  const PufSpec other = sim::specify_puf("arbiter", {.bits = 63});
  const std::vector<std::pair<Connect, std::string>> cases = {
      {[this] { return chip(puf, 5); }, "a different chip"},
      {[&] { return chip(other, 0); }, "came back with image"},
      {[]() -> std::unique_ptr<link::Transport> { throw link::Disconnected("gone"); }, "gone"}};
  for (const auto& [next, cause] : cases) {
    Rack rack = rack_where_first(unplugged, next);
    const std::vector<Rack::Measured> measured = measure(rack);
    EXPECT_THAT(describe_failures(rack), HasSubstr(cause));
    EXPECT_TRUE(measured[0].per_delay.empty());
    EXPECT_LT(rack.status(0).readouts, 1000) << "only what the first chip gave";
    expect_right(measured[1], 1);
  }
}

TEST_F(RackTest, AChipSwappedWithoutADisconnectIsNoticedByItsSession) {
  class Swapping final : public link::Transport {
   public:
    explicit Swapping(const PufSpec& puf) : first_(chip(puf, 0)), second_(chip(puf, 5)) {}
    void send(ByteSpan bytes) override { (++sent_ < 10 ? first_ : second_)->send(bytes); }
    Activity receive(Bytes& bytes) override {
      first_->receive(bytes);
      return bytes.empty() ? second_->receive(bytes) : Activity::kWorking;
    }

   private:
    std::unique_ptr<link::Transport> first_, second_;
    int sent_ = 0;
  };
  Rack rack({socket_of(0, [this] { return std::make_unique<Swapping>(puf); })}, 1, progress,
            status);
  EXPECT_TRUE(measure(rack)[0].per_delay.empty());
  EXPECT_THAT(describe_failures(rack), HasSubstr("reset"));
}

TEST_F(RackTest, WhatTheSinkThrowsEndsTheJobAndBlamesNoBoard) {
  Rack rack = rack_of({socket_of(0, [this] { return chip(puf, 0); })});
  std::vector orders = {Order::for_all(settings, {}, challenges)};
  EXPECT_THROW(rack.carry_out(orders, [](std::size_t, Piece&&) { throw Failure("full"); }),
               Failure);
  EXPECT_FALSE(rack.failed(0));
}

TEST_F(RackTest, MixedImagesAndMissingPufsAreRefused) {
  const PufSpec ring = sim::specify_puf("br", {});
  const Rack rack({socket_of(0, [this] { return chip(puf, 0); })}, 1, progress, status);
  EXPECT_NO_THROW(require_capable(rack, settings));
  EXPECT_THROW(require_capable(rack, {.puf = ring}), BadInput);

  PufSpec rebuilt = puf;
  rebuilt.shape += "another routing";
  const Rack mixed({socket_of(0, [this] { return chip(puf, 0); }),
                    socket_of(1, [&] { return chip(rebuilt, 1); })},
                   1, progress, status);
  EXPECT_THROW(require_capable(mixed, settings), BadInput);
}

TEST_F(RackTest, FingerprintsTellEveryNoisyChipFromEveryOther) {
  for (const sim::PufKind& kind : sim::puf_kinds()) {
    puf = sim::specify_puf(kind.name, {});
    const auto measured_with = [&](std::uint64_t noise_seed) {
      std::vector<link::Socket> sockets;
      for (std::uint32_t number = 0; number < 60; ++number) {
        sockets.push_back(socket_of(number, [=, this] {
          return sim::make_model_board(puf, {.number = number}, noise_seed);
        }));
      }
      return rack_of(std::move(sockets));
    };
    const Rack before = measured_with(1);
    const Rack after = measured_with(2);
    for (std::size_t one = 0; one < 60; ++one) {
      for (std::size_t other = 0; other < 60; ++other) {
        ASSERT_EQ(is_same_chip(puf, before.fingerprint(one), after.fingerprint(other)),
                  one == other)
            << kind.name << " " << one << " " << other;
      }
    }
  }
}

}  // namespace
}  // namespace pufstation::acquire
