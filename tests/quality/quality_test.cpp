#include "host/analysis/quality/quality.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "host/analysis/quality/distances.hpp"
#include "host/analysis/quality/voted_error.hpp"
#include "host/base/error.hpp"
#include "host/base/random.hpp"

namespace pufstation::analysis {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

struct Size {
  std::size_t boards, challenges, width, rounds;
};

std::vector<Readouts> noisy_boards(const Size& size) {
  Random random(size.boards);
  std::vector<Readouts> boards(size.boards);
  for (Readouts& board : boards) {
    board.reshape(size.rounds, size.challenges, size.width);
    for (std::size_t challenge = 0; challenge < size.challenges; ++challenge) {
      for (std::size_t position = 0; position < size.width; ++position) {
        const bool bit = random.uniform() < (position % 3 == 0 ? 0.9 : 0.4);
        for (Responses& round : board.rounds) {
          round.set(challenge, position, bit != (random.uniform() < 0.1));
        }
      }
    }
  }
  return boards;
}

Readouts board_of(const std::vector<std::vector<std::string>>& rounds) {
  Readouts board;
  for (const auto& rows : rounds) board.rounds.emplace_back(BitMatrix::from_strings(rows));
  return board;
}

// The definitions, a bit at a time.
struct SlowQuality {
  SlowQuality(const std::vector<Readouts>& boards, const Size& size)
      : aliasing(size.width), stability(size.width), apart(size.boards * size.boards) {
    for (std::size_t challenge = 0; challenge < size.challenges; ++challenge) {
      for (std::size_t position = 0; position < size.width; ++position) {
        add_bit(boards, size, challenge, position);
      }
    }
  }

  void add_bit(const std::vector<Readouts>& boards, const Size& size, std::size_t challenge,
               std::size_t position) {
    const double bits = size.challenges * size.width;
    std::vector<bool> references;
    for (const Readouts& board : boards) {
      std::size_t high = 0;
      for (const Responses& round : board.rounds) high += round.bit(challenge, position) ? 1 : 0;
      const std::size_t low = size.rounds - high;
      references.push_back(high == low ? board.rounds[0].bit(challenge, position) : high > low);
      ones += high / (bits * size.boards * size.rounds);
      intra += 2.0 * high * low / (bits * size.boards * size.rounds * (size.rounds - 1));
      aliasing[position] += references.back() ? 1.0 / (size.boards * size.challenges) : 0;
      stability[position] += high * low == 0 ? 1.0 / (size.boards * size.challenges) : 0;
    }
    for (std::size_t one = 0; one < size.boards; ++one) {
      for (std::size_t other = 0; other < size.boards; ++other) {
        apart[one * size.boards + other] += references[one] != references[other] ? 1 / bits : 0;
      }
    }
    unanimous += std::ranges::count(references, !references[0]) == 0 ? 1 / bits : 0;
  }

  double ones = 0, intra = 0, unanimous = 0;
  std::vector<double> aliasing, stability, apart;
};

class AnySize : public testing::TestWithParam<Size> {};

TEST_P(AnySize, FiguresEqualTheirDefinitions) {
  const Size size = GetParam();
  const std::vector<Readouts> boards = noisy_boards(size);
  const MemoryFleet fleet(BitMatrix(size.challenges, 0), boards);
  SlowQuality slow(boards, size);
  Progress progress;
  const Quality quality = measure_quality(fleet, progress);

  EXPECT_NEAR(quality.fleet.ones, slow.ones, 1e-9);
  EXPECT_NEAR(*quality.fleet.intra_distance, slow.intra, 1e-9);
  EXPECT_NEAR(voted_error(fleet, progress), slow.intra, 1e-9);
  EXPECT_NEAR(*quality.unanimous_bits, slow.unanimous, 1e-9);
  EXPECT_NEAR(*quality.inter_distance,
              std::reduce(slow.apart.begin(), slow.apart.end()) / size.boards / (size.boards - 1),
              1e-9);
  EXPECT_THAT(quality.bit_aliasing, Pointwise(DoubleNear(1e-9), slow.aliasing));
  EXPECT_THAT(quality.bit_stability, Pointwise(DoubleNear(1e-9), slow.stability));

  for (std::size_t board = 0; board < size.boards; ++board) {
    slow.apart[board * size.boards + board] = 1;
  }
  EXPECT_NEAR(closest_pair(fleet, progress).distance, std::ranges::min(slow.apart), 1e-9);
}

INSTANTIATE_TEST_SUITE_P(Quality, AnySize,
                         testing::Values(Size{2, 1, 1, 2}, Size{7, 1003, 1, 3}, Size{300, 3, 37, 2},
                                         Size{4, 1500, 256, 2}, Size{5, 9, 8192, 8},
                                         Size{3, 200'001, 1, 4}, Size{8, 70, 3, 50}));

TEST(Quality, LeavesUndefinedFiguresUnset) {
  const MemoryFleet fleet(BitMatrix(2, 0), {board_of({{"110", "100"}})});
  Progress progress;
  const Quality quality = measure_quality(fleet, progress);
  EXPECT_EQ(quality.fleet.ones, 0.5);
  EXPECT_THAT(quality.bit_aliasing, ElementsAre(1, 0.5, 0));
  EXPECT_FALSE(quality.inter_distance || quality.unanimous_bits || quality.fleet.intra_distance ||
               quality.fleet.stable_bits || quality.fleet.single_evaluation_error);
  EXPECT_THROW(voted_error(fleet, progress), BadInput);
}

TEST(Quality, SingleEvaluationErrorIsTheShareOfOutvotedBits) {
  Readouts board = board_of({{"1100", "1000"}});
  board.outvoted = {3, 6};
  Progress progress;
  const Quality quality = measure_quality(MemoryFleet(BitMatrix(2, 0), {board}, 9), progress);
  EXPECT_EQ(quality.fleet.single_evaluation_error, 9.0 / (2 * 4 * 9));
}

TEST(Distances, RankingOnASampleStillFindsANearCopyAndItsFullDistance) {
  std::vector<Readouts> boards = noisy_boards({20, 400, 64, 1});
  boards[17] = boards[4];
  flip_bit(boards[17].rounds[0].bytes(), 399 * 64);
  Progress progress;
  const ClosestPair closest = closest_pair(MemoryFleet(BitMatrix(400, 0), boards), progress, 1);
  EXPECT_LT(closest.ranking_challenges, 400);
  EXPECT_EQ(closest.boards, (BoardPair{4, 17}));
  EXPECT_EQ(closest.distance, 1.0 / (400 * 64));
}

TEST(Distances, HistogramsCountWordsByDistance) {
  const MemoryFleet fleet(BitMatrix(2, 0), {board_of({{"11", "00"}, {"11", "01"}}),
                                            board_of({{"00", "10"}, {"00", "10"}})});
  Progress progress;
  const DistanceHistograms histograms = distance_histograms(fleet, progress);
  EXPECT_THAT(histograms.inter, ElementsAre(0, 0, 0, 1, 0));
  EXPECT_THAT(histograms.intra, ElementsAre(1, 1, 0, 0, 0));
}

TEST(Distances, CommonChallengesEndAtTheFirstDifference) {
  const auto fleet_of = [](const std::vector<std::string>& challenges) {
    return MemoryFleet(BitMatrix::from_strings(challenges), {board_of({challenges})});
  };
  EXPECT_EQ(common_challenges(fleet_of({"01", "10", "11"}), fleet_of({"01", "10"})), 2);
  EXPECT_EQ(common_challenges(fleet_of({"01", "10", "11"}), fleet_of({"01", "00", "11"})), 1);
}

}  // namespace
}  // namespace pufstation::analysis
