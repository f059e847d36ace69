#include "host/acquire/pipeline.hpp"

#include <gtest/gtest.h>

#include <thread>

namespace pufstation::acquire {
namespace {

using namespace std::chrono_literals;

struct Silent final : link::Transport {
  void send(ByteSpan) override {}
  Activity receive(Bytes&) override { return Activity::kWaiting; }
};

std::uint64_t timeouts_with(std::uint32_t votes, std::uint32_t settle_cycles) {
  LinkErrors errors;
  Connection connection(std::make_unique<Silent>(), errors);
  const BitMatrix challenges(1, 64);
  Order order = Order::for_all({.puf = {.challenge_bits = 64, .response_bits = 1},
                                .votes = votes,
                                .settle_cycles = settle_cycles},
                               {}, challenges);
  Pipeline pipeline(connection, {.clock_hz = 48'000, .most_challenge_bytes = 512}, order,
                    {.silence = 1ms}, [](Piece&&) {});
  std::this_thread::sleep_for(5ms);
  pipeline.turn();
  return errors.timeouts;
}

TEST(Pipeline, ABoardIsGivenTheTimeThatOneReadoutTakes) {
  EXPECT_EQ(timeouts_with(1, 0), 1);
  EXPECT_EQ(timeouts_with(4095, 65535), 0);
}

}  // namespace
}  // namespace pufstation::acquire
