// Figures and examples of Bendary, Barbosa, Pomerance and Koksal.
#include <gtest/gtest.h>

#include "host/analysis/entropy/analysis.hpp"
#include "host/analysis/entropy/binary.hpp"
#include "tests/entropy/sources.hpp"

namespace pufstation::entropy {
namespace {

// Five-bit responses, given as numbers.
template <class Response>
MemoryFleet toy_fleet(std::size_t boards, std::size_t challenges, Response response) {
  return make_fleet({boards, challenges, 5}, [&](auto board, auto challenge, auto at, const auto&) {
    return (response(board, challenge) >> at & 1) != 0;
  });
}

double plug_in_bits(const Fleet& fleet, std::uint32_t order, std::uint32_t width) {
  Progress progress;
  return *analyze(fleet, {Method::kMle, order, width}, progress).rates.chosen.bits;
}

// Eq. 13.
double mean_distance(const Fleet& fleet) {
  const FleetShape& shape = fleet.shape();
  std::vector<Responses> boards(shape.boards);
  double differing = 0;
  double compared = 0;
  for (std::size_t board = 0; board < shape.boards; ++board) {
    fleet.read_reference(board, 0, shape.challenges, boards[board]);
    for (const Responses& other : std::span(boards).first(board)) {
      differing += static_cast<double>(hamming_distance(boards[board].bytes(), other.bytes()));
      compared += static_cast<double>(shape.challenges * shape.response_bits);
    }
  }
  return differing / compared;
}

TEST(Example2, AverageEntropyMissesResponsesThatAreSumsOfOthers) {
  // Response j is the XOR of five free responses, chosen by the bits of j. Board m takes bit i of m
  // for every bit of free response i, so the 32 boards show each case once.
  const auto response = [](std::size_t board, std::size_t index) {
    return std::popcount(board & index) % 2 == 1 ? 31 : 0;
  };
  const MemoryFleet fleet = toy_fleet(
      32, 16, [&](auto board, auto challenge) { return response(board, challenge + 16); });
  EXPECT_NEAR(plug_in_bits(fleet, 1, 1), 5, 1e-12);
  // Responses 16 to 31 determine all 32, whose joint entropy is thus the paper's 25/32 bits each.
  EXPECT_NEAR(plug_in_bits(fleet, 16, 1) * 16 / 32, 25.0 / 32, 1e-12);
}

TEST(Example3, DistanceDiffersWhereEntropyDoesNot) {
  const auto either = [](int first, int second) {
    return toy_fleet(218, 1, [=](auto board, auto) { return board % 2 == 0 ? first : second; });
  };
  const MemoryFleet far = either(0b10101, 0b01010);
  const MemoryFleet near = either(0b11110, 0b11111);
  EXPECT_NEAR(mean_distance(far), 0.5, 0.003);
  EXPECT_NEAR(mean_distance(near), 0.1, 0.001);
  EXPECT_NEAR(plug_in_bits(far, 1, 5), 1, 1e-12);
  EXPECT_NEAR(plug_in_bits(near, 1, 5), 1, 1e-12);
}

TEST(Example4, CountersLookPerfectUntilResponsesAreJoined) {
  const MemoryFleet fleet =
      toy_fleet(224, 30, [](auto board, auto challenge) { return (board + challenge) % 32; });
  EXPECT_NEAR(mean_distance(fleet), 0.5, 0.003);
  EXPECT_NEAR(plug_in_bits(fleet, 1, 5), 5, 1e-12);
  EXPECT_NEAR(plug_in_bits(fleet, 3, 5), 5.0 / 3, 1e-12);
}

TEST(Control, GivesTheMeansOfTheAuthorsProgramsForFairBits) {
  Progress progress;
  const std::array<double, 8> single = {0.996683, 0.999992, 0.993638, 0.993640,
                                        1.003301, 1.003301, 0.997600, 0.997600};
  const std::array<double, 8> ten = {7.565, 8.212, 9.851, 9.833, 10.024, 9.763, 9.996, 10.036};
  for (std::size_t at = 0; at < single.size(); ++at) {
    Control control(estimators::kMethods[at], 218);
    EXPECT_NEAR(control.fair_symbol(1, progress).value, single[at], 1e-6);
    EXPECT_NEAR(control.fair_symbol(10, progress, 20000).value, ten[at], 0.012) << at;
  }
}

TEST(DefaultOrder, Is10For218BoardsAndLessForFewer) {
  const auto order = [](std::size_t boards, std::uint32_t width, std::size_t challenges) {
    Progress progress;
    Control control(Method::kCdmDber, boards);
    return default_order(control, width, challenges, progress);
  };
  EXPECT_EQ(order(218, 1, 1000), 10U);
  EXPECT_EQ(order(218, 3, 1000), 3U);
  EXPECT_EQ(order(218, 1, 4), 4U);
  EXPECT_EQ(order(40, 1, 1000), 6U);
  for (std::size_t boards = 2; boards <= 6; ++boards) EXPECT_EQ(order(boards, 1, 1000), 1U);
}

TEST(CloningError, InvertsTheBinaryEntropy) {
  EXPECT_NEAR(cloning_error(0.862), 0.2849, 0.0001);
  EXPECT_NEAR(cloning_error(0.905), 0.32, 0.001);
  EXPECT_NEAR(cloning_error(binary_entropy(1e-4)), 1e-4, 1e-15);
  EXPECT_EQ(cloning_error(1.003), 0.5);
  EXPECT_EQ(cloning_error(-0.1), 0);
}

TEST(UsableResponses, AreThoseOfThePaper) {
  const UsableResponses usable = extrapolate_drop(233.547, 231.6895, 10);
  EXPECT_NEAR(*usable.as_in_paper, 1257, 0.5);
  EXPECT_NEAR(*usable.linear_fall, 566, 0.5);
}

}  // namespace
}  // namespace pufstation::entropy
