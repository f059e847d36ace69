#include <gtest/gtest.h>

#include "host/analysis/predict/fleet_attack.hpp"
#include "host/analysis/predict/model_attack.hpp"
#include "host/base/error.hpp"
#include "tests/support/fleets.hpp"

namespace pufstation::predict {
namespace {

using testing::challenges_of;
using testing::independent_boards;

FleetAttack attack(const BitMatrix& challenges, std::vector<Readouts> boards) {
  Progress progress;
  return attack_fleet(MemoryFleet(challenges, std::move(boards)), progress);
}

ModelAttack learn(const char* name, std::uint32_t chains, const char* kind,
                  const std::vector<Design>& candidates, std::uint64_t fleet_seed = 1) {
  const BitMatrix challenges = challenges_of(kind, 64, fleet_seed);
  const PufSpec puf = sim::specify_puf(name, {.xor_width = chains});
  Progress progress;
  const MemoryFleet fleet(challenges, testing::simulated_boards(puf, 1, challenges, fleet_seed));
  return attack_with_model(fleet, candidates, 1, 1, progress);
}

TEST(FleetAttack, FairBitsCannotBePredicted) {
  Random random(1);
  const FleetAttack result =
      attack(challenges_of("random:1000", 64), independent_boards(20, 1000, 32, 0.5, random));
  for (const HeldOutError& error : {result.own_history, *result.other_chips, *result.both}) {
    EXPECT_NEAR(error.error, 0.5, 0.005);
    EXPECT_TRUE(0.48 < error.low && error.low < 0.5 && 0.5 < error.high && error.high < 0.52);
  }
}

TEST(FleetAttack, IntervalsOfAShortRunHoldTheTruthAsOftenAsTheyClaim) {
  Random random(7);
  const BitMatrix challenges = challenges_of("random:16", 64);
  int misses = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const auto error = attack(challenges, independent_boards(11, 16, 64, 0.5, random)).own_history;
    misses += error.low > 0.5 || error.high < 0.5 ? 1 : 0;
  }
  EXPECT_LE(misses, 30) << "of 400, where 20 are expected";
}

TEST(FleetAttack, TheSampleOfALargeFleetIsTypicalOfIt) {
  Random random(8);
  const BitMatrix challenges = challenges_of("random:32", 64);
  std::vector<Readouts> wide = independent_boards(4, 32, 1024, 0.5, random);
  for (Readouts& board : wide) {
    for (std::uint8_t& byte : board.rounds[0].bytes()) byte |= 0x88;
  }
  EXPECT_NEAR(attack(challenges, wide).own_history.error, 0.375, 0.05);

  std::vector<Readouts> many = independent_boards(512, 32, 8, 0.5, random);
  std::fill(many.begin() + 256, many.end(), Readouts{{Responses(32, 8)}});
  EXPECT_NEAR(attack(challenges, many).own_history.error, 0.25, 0.02);
}

TEST(FleetAttack, BiasedBitsArePredictedAsWellAsTheirBiasAllows) {
  Random random(2);
  const FleetAttack result =
      attack(challenges_of("random:1000", 64), independent_boards(60, 1000, 16, 0.2, random));
  for (const HeldOutError& error : {result.own_history, *result.other_chips, *result.both}) {
    EXPECT_NEAR(error.error, 0.2, 0.005);
  }
}

TEST(FleetAttack, HistoryPredictsAMarkovChainAndOtherChipsDoNot) {
  Random random(3);
  std::vector<Readouts> boards = independent_boards(20, 2000, 8, 0.1, random);
  for (Readouts& board : boards) {
    const std::span<std::uint8_t> bytes = board.rounds[0].bytes();
    bytes[0] = random.next();
    for (std::size_t index = 1; index < bytes.size(); ++index) bytes[index] ^= bytes[index - 1];
  }
  const FleetAttack result = attack(challenges_of("random:2000", 64), boards);
  EXPECT_NEAR(result.own_history.error, 0.1, 0.005);
  EXPECT_NEAR(result.other_chips->error, 0.5, 0.03);
  EXPECT_NEAR(result.both->error, 0.1, 0.005);
}

TEST(FleetAttack, OnlyBothTogetherFindAChipsTwin) {
  Random random(4);
  std::vector<Readouts> boards = independent_boards(20, 1000, 8, 0.5, random);
  for (std::size_t board = 0; board < 10; ++board) {
    boards[board] = boards[board + 10];
    if (board % 2 == 0) continue;
    for (std::uint8_t& byte : boards[board].rounds[0].bytes()) byte = ~byte;
  }
  const FleetAttack result = attack(challenges_of("random:1000", 64), boards);
  EXPECT_NEAR(result.own_history.error, 0.5, 0.02);
  EXPECT_GT(result.other_chips->error, 0.4);
  EXPECT_LT(result.both->error, 0.001);
}

TEST(FleetAttack, RepeatedChallengesAreNotUnseen) {
  Random random(5);
  const BitMatrix once = challenges_of("random:500", 64);
  BitMatrix twice(0, 64);
  std::vector<Readouts> boards = independent_boards(8, 1000, 8, 0.5, random);
  for (std::size_t index = 0; index < 1000; ++index) {
    twice.append(once.row(index / 2));
    for (Readouts& board : boards)
      board.rounds[0].bytes()[index] = board.rounds[0].bytes()[index | 1];
  }
  EXPECT_NEAR(attack(twice, boards).both->error, 0.5, 0.02);
  EXPECT_THROW(attack(once.slice(0, 5), independent_boards(2, 5, 8, 0.5, random)), BadInput);
}

TEST(FleetAttack, AnHbnIsEasierToPredictOnGrayCodes) {
  const PufSpec hbn = sim::specify_puf("hbn", {});
  const auto error_on = [&](const char* kind) {
    const BitMatrix challenges = challenges_of(kind, 256);
    return attack(challenges, testing::simulated_boards(hbn, 16, challenges)).both->error;
  };
  EXPECT_LT(error_on("gray:200") + 0.05, error_on("random:200"));
}

TEST(ModelAttack, LearnsAnArbiterAndARingFromTenThousandResponses) {
  EXPECT_LT(learn("arbiter", 1, "random:10000", {{false, 1}}).error.error, 0.01);
  EXPECT_LT(learn("br", 1, "random:10000", {{true, 1}}).error.error, 0.01);
}

TEST(ModelAttack, LearnsFourXorArbitersFromFiftyThousandResponses) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    EXPECT_LT(learn("arbiter", 4, "random:50000", {{false, 4}}, seed).error.error, 0.02) << seed;
  }
}

TEST(ModelAttack, FindsTheDesignAmongCandidatesAndFailsWithTheWrongOne) {
  const ModelAttack found = learn("br", 2, "random:8000", {{false, 1}, {true, 1}, {true, 2}});
  EXPECT_TRUE(found.design.is_ring);
  EXPECT_EQ(found.design.chains, 2);
  EXPECT_LT(found.error.error, 0.03);
  EXPECT_GT(learn("br", 1, "random:8000", {{false, 1}}).error.error, 0.35);
}

}  // namespace
}  // namespace pufstation::predict
