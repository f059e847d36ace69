#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "host/analysis/bitflip/sampling.hpp"
#include "host/base/random.hpp"

namespace pufstation::bitflip {
namespace {

TEST(Percentile, ItsIntervalHoldsTheTruthAsOftenAsItClaims) {
  Random random(1);
  for (const unsigned percent : {10, 50, 75}) {
    for (const std::size_t boards : {1, 8, 200}) {
      int held = 0;
      for (int trial = 0; trial < 1000; ++trial) {
        std::vector<double> values(boards);
        for (double& value : values) value = random.uniform();
        std::ranges::sort(values);
        const Range range = percentile_of(values, percent, 100).interval.value();
        held += range.low <= percent / 100.0 && percent / 100.0 <= range.high ? 1 : 0;
      }
      EXPECT_GE(held, 935) << percent << " of " << boards;
      EXPECT_LE(held, boards == 200 ? 985 : 1000) << percent;
    }
  }
}

TEST(Percentile, ItsFloorIsThatOfFairTosses) {
  const std::vector<double> values = {0.5};
  EXPECT_NEAR(percentile_of(values, 90, 10000).ideal, 0.5 + 1.2816 * 0.005, 2e-4);
}

}  // namespace
}  // namespace pufstation::bitflip
