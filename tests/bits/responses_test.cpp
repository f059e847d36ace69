#include "host/bits/responses.hpp"

#include <gtest/gtest.h>

#include "host/base/random.hpp"

namespace pufstation {
namespace {

Responses random_responses(std::size_t count, std::size_t width, Random& random) {
  Responses responses(count, width);
  for (std::size_t index = 0; index < count; ++index) {
    for (std::size_t bit = 0; bit < width; ++bit) responses.set(index, bit, random.below(2) == 1);
  }
  return responses;
}

TEST(Responses, MajorityEqualsCountingAndGivesTiesToTheFirstRound) {
  Random random(1);
  for (const std::size_t width : {1, 37, 256}) {
    for (const std::size_t round_count : {1, 2, 3, 4, 5, 6, 7, 8, 15, 16, 50}) {
      std::vector<Responses> rounds(round_count);
      for (Responses& round : rounds) round = random_responses(21, width, random);
      Responses expected(21, width);
      for (std::size_t index = 0; index < 21; ++index) {
        for (std::size_t bit = 0; bit < width; ++bit) {
          std::size_t ones = 0;
          for (const Responses& round : rounds) ones += round.bit(index, bit) ? 1 : 0;
          const bool tie = 2 * ones == round_count;
          expected.set(index, bit, tie ? rounds[0].bit(index, bit) : 2 * ones > round_count);
        }
      }
      Responses voted;
      majority(rounds, voted);
      EXPECT_EQ(voted, expected) << width << " bits, " << round_count << " rounds";
    }
  }
}

TEST(Responses, CopyingARangeTouchesNothingElse) {
  Random random(2);
  for (int trial = 0; trial < 500; ++trial) {
    const std::size_t width = trial % 2 == 0 ? 1 : 11;
    const Responses from = random_responses(70, width, random);
    Responses to = random_responses(70, width, random);
    Responses expected = to;
    const std::size_t count = random.below(40);
    const std::size_t first = random.below(30);
    const std::size_t at = random.below(30);
    for (std::size_t index = 0; index < count; ++index) {
      for (std::size_t bit = 0; bit < width; ++bit) {
        expected.set(at + index, bit, from.bit(first + index, bit));
      }
    }
    to.copy_from(from.bytes(), first, at, count);
    ASSERT_EQ(to, expected);
  }
}

TEST(Responses, OneBitResponsesPackEightToAByte) {
  const BitMatrix rows = BitMatrix::from_strings({"1", "0", "1", "1", "0", "0", "0", "1", "1"});
  const Responses packed(rows);
  EXPECT_EQ(Bytes(packed.bytes().begin(), packed.bytes().end()), (Bytes{0xB1, 0x80}));
  EXPECT_EQ(packed.to_matrix(), rows);
}

}  // namespace
}  // namespace pufstation
