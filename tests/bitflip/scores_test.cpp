// The paper's lemma and theorems on whole truth tables, and the statistics on known sources.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <numbers>

#include "host/analysis/bitflip/analysis.hpp"
#include "host/bits/challenges.hpp"

namespace pufstation::bitflip {
namespace {

using Kind = ChallengePlan::Kind;
using Function = std::function<bool(std::size_t board, std::uint64_t challenge)>;
using TruthTable = std::vector<bool>;

constexpr double kRounding = 1e-12;

// A challenge is passed as the number that its bits spell.
Analysis analysis_of(const ChallengePlan& plan, std::size_t boards, const Function& function,
                     std::size_t rounds = 1) {
  const BitMatrix challenges = make_challenges(plan);
  const ChallengeWords words(challenges);
  std::vector<Readouts> readouts(boards);
  for (std::size_t board = 0; board < boards; ++board) {
    readouts[board].reshape(rounds, challenges.rows(), 1);
    for (Responses& round : readouts[board].rounds) {
      for (std::size_t row = 0; row < challenges.rows(); ++row) {
        round.set(row, 0, function(board, words.row(row)[0] >> (64 - plan.bits)));
      }
    }
  }
  Progress progress;
  return analyze(MemoryFleet(challenges, readouts), index_pairs(words, progress), std::nullopt,
                 progress);
}

Scores exact_scores(const std::vector<TruthTable>& tables) {
  const std::size_t size = tables[0].size();
  const ChallengePlan plan{Kind::kCounter, size, static_cast<std::size_t>(std::countr_zero(size))};
  return analysis_of(plan, tables.size(), [&](auto board, auto row) { return tables[board][row]; })
      .scores;
}

// Affine functions with a few entries changed, so that both kinds come up often.
std::vector<TruthTable> some_tables() {
  const std::size_t size = std::size_t{1} << *rc::gen::inRange(1, 7);
  std::vector<TruthTable> tables(*rc::gen::inRange(1, 6), TruthTable(size));
  Random random(*rc::gen::arbitrary<std::uint64_t>());
  for (TruthTable& table : tables) {
    const std::uint64_t taps = random.next();
    for (std::size_t row = 0; row < size; ++row)
      table[row] = std::popcount(taps & (row | size)) % 2;
    for (std::size_t changes = random.below(2) * random.below(size); changes > 0; --changes) {
      table[random.below(size)].flip();
    }
  }
  return tables;
}

RC_GTEST_PROP(Paper, Lemma1GivesTheGapAndTheorem1ItsSign, ()) {
  const Scores scores = exact_scores(some_tables());
  double smaller_sides = 0;
  for (std::size_t position = 0; position < scores.positions.size(); ++position) {
    double above = 0;
    double below = 0;
    for (const BoardScore& board : scores.boards) {
      above += std::max(board.flip_probability[position] - 0.5, 0.0);
      below += std::max(0.5 - board.flip_probability[position], 0.0);
    }
    smaller_sides += std::min(above, below);
  }
  const double lemma = 2 * smaller_sides / double(scores.positions.size() * scores.boards.size());
  RC_ASSERT(std::abs(scores.gap.value - lemma) < kRounding);
  const double excess = scores.mean_i2o1.value - scores.a2o1.value;
  RC_ASSERT(excess > -kRounding);
  RC_ASSERT((excess > kRounding) == (smaller_sides > 0));
}

RC_GTEST_PROP(Paper, Theorem2AffineFunctionsAreThoseWithCertainFlips, ()) {
  const TruthTable table = some_tables()[0];
  bool is_affine = true;
  for (std::size_t x = 0; x < table.size(); ++x) {
    for (std::size_t y = 0; y < x; ++y)
      is_affine &= table[x ^ y] == (table[x] ^ table[y] ^ table[0]);
  }
  RC_ASSERT(is_affine == (exact_scores({table}).mean_i2o1.value == 0.5));
}

RC_GTEST_PROP(Paper, Theorem3CountsTheAffineChallenges, ()) {
  const TruthTable table = some_tables()[0];
  const Scores scores = exact_scores({table});
  double mean_share = 0;
  for (std::size_t position = 0; position < scores.positions.size(); ++position) {
    const std::size_t unit = table.size() >> (position + 1);
    std::array<double, 2> by_constant{};
    for (std::size_t row = 0; row < table.size(); ++row) {
      ++by_constant[table[row ^ unit] ^ table[row] ^ table[unit]];
    }
    const double share = std::ranges::max(by_constant) / double(table.size());
    RC_ASSERT(scores.positions[position].affine_share == share);
    mean_share += share / double(scores.positions.size());
  }
  RC_ASSERT(std::abs(scores.affine_share.value - mean_share) < kRounding);
  RC_ASSERT(std::abs(scores.non_affine_share.value - (1 - mean_share)) < kRounding);
}

bool parity(std::uint64_t bits) { return std::popcount(bits) % 2 == 1; }

TEST(Paper, TwoOppositeParitiesFoolA2o1ButNotI2o1) {
  const Scores scores = analysis_of({Kind::kFlip, 50, 64}, 2, [](auto board, auto challenge) {
                          return parity(challenge & (0x5555555555555555ULL << board));
                        }).scores;
  EXPECT_EQ(scores.a2o1.value, 0);
  EXPECT_EQ(scores.mean_i2o1.value, 0.5);
  EXPECT_EQ(scores.positions[0].percentiles, (std::array{0.0, 0.1, 0.25, 0.5, 0.75, 0.9, 1.0}));
}

TEST(Floors, AreWhatARandomFunctionScores) {
  EXPECT_DOUBLE_EQ(fair_deviation(1), 0.5);
  EXPECT_DOUBLE_EQ(fair_deviation(4), 3.0 / 16);
  EXPECT_NEAR(fair_deviation(100'000), 1 / std::sqrt(2e5 * std::numbers::pi), 1e-8);
  const Scores scores = analysis_of({Kind::kFlip, 100, 64}, 100, [](auto board, auto challenge) {
                          return derive_seed(challenge, board) % 2 == 1;
                        }).scores;
  EXPECT_NEAR(scores.mean_i2o1.value / scores.mean_i2o1.ideal, 1, 0.03);
  EXPECT_NEAR(scores.a2o1.value / scores.a2o1.ideal, 1, 0.3);
}

// A flip changes the majority of 15 bits when the other 14 are tied. The flips of one base are
// strongly correlated, so intervals that took pairs as independent would be far too narrow.
bool majority_of_15(std::size_t /*board*/, std::uint64_t challenge) {
  return std::popcount(challenge % (1 << 15)) > 7;
}
constexpr double kTie = 3432.0 / 16384;

TEST(Intervals, CoverTheTruthAboutNineteenTimesInTwenty) {
  constexpr int kTrials = 300;
  std::array<int, 3> covered{};
  for (std::uint64_t seed = 0; seed < kTrials; ++seed) {
    const Scores scores = analysis_of({Kind::kFlip, 200, 32, seed}, 1, majority_of_15).scores;
    const auto covers = [](const Figure& figure, double truth) {
      return figure.interval->low <= truth && truth <= figure.interval->high;
    };
    covered[0] += covers(scores.mean_i2o1, 0.5 - 15 * kTie / 32);
    covered[1] += covers(scores.total_influence, 15 * kTie);
    covered[2] += covers(scores.positions.back().mean, kTie);
  }
  for (const int count : covered) EXPECT_NEAR(double(count) / kTrials, 0.95, 0.04);
}

TEST(NoiseCorrection, UndoesIndependentErrors) {
  for (const std::size_t rounds : {2, 3, 4}) {
    Random random(rounds);
    const auto noisy = [&](std::size_t board, std::uint64_t challenge) {
      return majority_of_15(board, challenge) != (random.uniform() < 0.15);
    };
    const ChallengePlan plan{Kind::kFlip, 4000, 32, 1};
    const Analysis analysis = analysis_of(plan, 4, noisy, rounds);
    const double truth = analysis_of(plan, 1, majority_of_15).scores.mean_i2o1.value;
    EXPECT_EQ(analysis.corrected->model.kind, NoiseModel::Kind::kIndependent);
    EXPECT_LT(analysis.scores.mean_i2o1.value, truth - 0.05);
    EXPECT_NEAR(analysis.corrected->scores.mean_i2o1.value, truth, 0.008) << rounds;
  }
}

TEST(MultipleFlips, AndNoiseSensitivityMatchAParityOfEightBits) {
  const auto low_byte = [](std::size_t, std::uint64_t challenge) {
    return parity(challenge % 256);
  };
  const Analysis analysis = analysis_of({Kind::kFlip, 2000, 32, 1, 2}, 1, low_byte);
  ASSERT_EQ(analysis.multiple->flipped_bits, 2);
  EXPECT_NEAR(analysis.multiple->scores.positions.front().mean.value, 8.0 / 31, 0.03);
  EXPECT_NEAR(analysis.multiple->scores.positions.back().mean.value, 24.0 / 31, 0.03);
  for (const double epsilon : {0.01, 0.1}) {
    const Figure found = noise_sensitivity(analysis, epsilon).figure;
    const double truth = (1 - std::pow(1 - 2 * epsilon, 8)) / 2;
    EXPECT_NEAR(found.value, truth, epsilon / 10);
    EXPECT_LT(found.interval->low, truth);
    EXPECT_GT(found.interval->high, truth);
  }
}

}  // namespace
}  // namespace pufstation::bitflip
