#include "tests/verilator/board_time.hpp"

#include <gtest/gtest.h>

namespace pufstation::test {
namespace {

// Counted in clock cycles, so it does not depend on the computer. The benchmark takes all 65,536.
TEST(BoardTime, ThePapersCampaignTakesUnderSevenSecondsWithUsbLatency) {
  constexpr std::size_t kShare = 64;
  const Settings settings{.puf = sim::specify_puf("hbn", {}), .votes = 100, .delays = {8}};
  const double seconds = kShare * board_seconds(settings, 65'536 / kShare, 0.002);
  const double sending_alone = 65'536 * 34 * 10 / 6e6;
  EXPECT_LT(seconds, 7);
  EXPECT_GT(seconds, sending_alone);
}

}  // namespace
}  // namespace pufstation::test
