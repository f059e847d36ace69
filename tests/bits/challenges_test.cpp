#include "host/bits/challenges.hpp"

#include <gtest/gtest.h>

#include <set>

#include "host/base/error.hpp"
#include "host/bits/random_challenges.hpp"

namespace pufstation {
namespace {

BitMatrix make(std::string_view text, std::size_t bits, std::size_t min_distance = 0) {
  ChallengePlan plan = ChallengePlan::parse(text, bits, 7);
  plan.min_distance = min_distance;
  return make_challenges(plan);
}

std::size_t distinct(const BitMatrix& words) {
  std::set<Bytes> seen;
  for (std::size_t row = 0; row < words.rows(); ++row) {
    seen.emplace(words.row(row).begin(), words.row(row).end());
  }
  return seen.size();
}

std::size_t distance(const BitMatrix& words, std::size_t first, std::size_t second) {
  return hamming_distance(words.row(first), words.row(second));
}

TEST(Challenges, RandomOnesAreBalancedPaddedWithZerosAndRepeatable) {
  const BitMatrix words = make("random:4000", 37);
  EXPECT_NEAR(static_cast<double>(count_ones(words.bytes())) / (4000 * 37), 0.5, 0.005);
  for (std::size_t row = 0; row < words.rows(); ++row) EXPECT_EQ(words.row(row)[4] & 7, 0);
  EXPECT_EQ(make("random:10", 37), words.slice(0, 10));
}

TEST(Challenges, ShortRandomOnesRepeatOnlyAfterAllHaveComeUp) {
  const BitMatrix words = make("random:600", 8);
  EXPECT_EQ(distinct(words.slice(0, 256)), 256);
  EXPECT_EQ(distinct(words.slice(256, 256)), 256);
}

TEST(Challenges, GrayNeighboursDifferInOneBitUntilARestart) {
  const BitMatrix words = make("gray:1024", 10);
  EXPECT_EQ(distinct(words), 1024);
  for (std::size_t row = 1; row < 1024; ++row) EXPECT_EQ(distance(words, row - 1, row), 1);

  ChallengePlan plan = ChallengePlan::parse("gray:50", 256, 1);
  plan.gray_restart = 10;
  const BitMatrix restarted = make_challenges(plan);
  for (std::size_t row = 1; row < 50; ++row) {
    EXPECT_EQ(distance(restarted, row - 1, row) == 1, row % 10 != 0);
  }
}

TEST(Challenges, CounterCountsFromZeroWithTheLastPositionLowest) {
  EXPECT_EQ(make("counter:4", 3), BitMatrix::from_strings({"000", "001", "010", "011"}));
}

TEST(Challenges, AFlipSetIsItsBaseThenEachPosition) {
  const BitMatrix bases = make("random:3", 37);
  const BitMatrix sets = make("flip3:3", 37);
  ASSERT_EQ(sets.rows(), 3 * 75);
  for (std::size_t base = 0; base < 3; ++base) {
    EXPECT_EQ(sets.slice(75 * base, 1), bases.slice(base, 1));
    for (std::size_t flip = 0; flip < 74; ++flip) {
      EXPECT_EQ(distance(sets, 75 * base, 75 * base + 1 + flip), flip < 37 ? 1 : 3);
      EXPECT_NE(sets.bit(75 * base + 1 + flip, flip % 37), bases.bit(base, flip % 37));
    }
  }
}

TEST(Challenges, MinimumDistanceHoldsForEveryPair) {
  const BitMatrix words = make("random:300", 64, 22);
  for (std::size_t row = 0; row < words.rows(); ++row) {
    for (std::size_t other = 0; other < row; ++other) ASSERT_GE(distance(words, row, other), 22);
  }
  EXPECT_DOUBLE_EQ(chance_closer_than(4, 2), 5.0 / 16);
}

TEST(Challenges, ImpossiblePlansAreRefused) {
  EXPECT_THROW(make("random:1000", 64, 40), BadInput);
  EXPECT_THROW(make("random:2", 64, 65), BadInput);
  EXPECT_THROW(make("random:20", 4, 2), BadInput);
  EXPECT_THROW(make("gray:257", 8), BadInput);
  EXPECT_THROW(make("counter:4", 8, 2), BadInput);
  EXPECT_THROW(make("flip:100000000", 64), BadInput);
  EXPECT_THROW(make("random:0", 8), BadInput);
  EXPECT_THROW(make("random", 8), BadInput);
}

}  // namespace
}  // namespace pufstation
