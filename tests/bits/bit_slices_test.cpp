#include "host/bits/bit_slices.hpp"

#include <gtest/gtest.h>

#include "host/base/random.hpp"

namespace pufstation {
namespace {

TEST(BitSlices, TransposeExchangesLanesAndSlices) {
  Random random(1);
  std::array<Slice, kSliceLanes> before{};
  for (Slice& slice : before) slice = random.next();
  std::array<Slice, kSliceLanes> after = before;
  transpose(after);
  for (std::size_t row = 0; row < kSliceLanes; ++row) {
    for (std::size_t lane = 0; lane < kSliceLanes; ++lane) {
      ASSERT_EQ((after[row] >> lane) & 1, (before[lane] >> row) & 1);
    }
  }
}

TEST(BitSlices, CountsEachLaneBeyondWhatAByteHolds) {
  Random random(2);
  std::vector<Slice> slices(1000);
  std::array<std::uint32_t, kSliceLanes> expected{7};
  for (Slice& slice : slices) {
    slice = random.next() | 2;
    for (std::size_t lane = 0; lane < kSliceLanes; ++lane) expected[lane] += (slice >> lane) & 1;
  }
  std::array<std::uint32_t, kSliceLanes> counts{7};
  count_lanes(slices, counts);
  EXPECT_EQ(counts, expected);
}

}  // namespace
}  // namespace pufstation
