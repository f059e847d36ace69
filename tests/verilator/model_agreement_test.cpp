// A Verilator board votes in RTL and a model board in C++, over the same physics.
#include <gtest/gtest.h>

#include <numeric>

#include "sim/model/model_board.hpp"
#include "sim/physics/catalog.hpp"
#include "sim/verilator/verilator_board.hpp"
#include "tests/verilator/conversation.hpp"

namespace pufstation::test {
namespace {

using sim::specify_puf;

Reply expect_identical_without_noise(const Settings& settings, std::uint16_t count,
                                     const Tuning& tuning = {}) {
  SCOPED_TRACE(settings.puf.description);
  const sim::ChipConditions quiet{.fleet_seed = 5, .number = 3, .noise = 0};
  const Bytes request = measure(7, settings, count, tuning);
  Reply from_rtl = ask(*sim::make_verilator_board(settings.puf, quiet, 1), request);
  EXPECT_EQ(from_rtl.type, wire::kFrameReadouts);
  EXPECT_EQ(from_rtl, ask(*sim::make_model_board(settings.puf, quiet, 2), request));
  return from_rtl;
}

TEST(WithoutNoise, HbnReadoutsAreIdenticalInBothWirings) {
  for (const char* wiring : {"regular", "self"}) {
    const PufSpec puf = specify_puf("hbn", {.wiring = wiring});
    expect_identical_without_noise({.puf = puf, .votes = 1, .delays = {8}}, 62);
    expect_identical_without_noise({.puf = puf, .votes = 4, .rounds = 3, .delays = {1, 8, 20}}, 9);
  }
}

TEST(WithoutNoise, ReadoutsAreIdenticalWhenOneChallengeOutgrowsABatch) {
  const PufSpec puf = specify_puf("hbn", {});
  expect_identical_without_noise({.puf = puf, .votes = 2100, .rounds = 2, .delays = {2, 3}}, 2);
}

}  // namespace
}  // namespace pufstation::test
