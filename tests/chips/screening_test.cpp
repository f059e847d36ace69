#include "host/analysis/chips/screening.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/fleets.hpp"

namespace pufstation::chips {
namespace {

using testing::challenges_of;
using testing::independent_boards;

Screening screen(const BitMatrix& challenges, std::vector<Readouts> boards, double alarms = 0.01) {
  Progress progress;
  return screen_chips(MemoryFleet(challenges, std::move(boards)), alarms, progress);
}

std::vector<std::size_t> flagged(const Screening& screening) {
  std::vector<std::size_t> boards;
  for (std::size_t board = 0; board < screening.verdicts.size(); ++board) {
    if (screening.verdicts[board].is_flagged()) boards.push_back(board);
  }
  return boards;
}

using Boards = std::vector<std::size_t>;

TEST(Screening, AtMostOneSoundFleetInAHundredRaisesAnAlarm) {
  struct Size {
    std::size_t boards, challenges, width;
    double ones;
  };
  Random random(1);
  int alarms = 0;
  for (const Size size : {Size{8, 200, 8, 0.5}, Size{30, 1, 32, 0.5}, Size{40, 500, 1, 0.32},
                          Size{3, 64, 37, 0.32}}) {
    const BitMatrix challenges = challenges_of("random:" + std::to_string(size.challenges), 64);
    for (int trial = 0; trial < 500; ++trial) {
      auto boards = independent_boards(size.boards, size.challenges, size.width, size.ones, random);
      alarms += flagged(screen(challenges, std::move(boards))).empty() ? 0 : 1;
    }
  }
  EXPECT_LE(alarms, 20) << "of 2000 fleets";
}

TEST(Screening, TheSpectralTestRaisesAboutTheAlarmsThatItIsAllowed) {
  Random random(2);
  const BitMatrix challenges = challenges_of("random:256", 64);
  int alarms = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const Screening screening = screen(challenges, independent_boards(1, 256, 8, 0.5, random), 0.4);
    alarms += screening.verdicts[0].is_periodic ? 1 : 0;
  }
  EXPECT_GT(alarms, 40);
  EXPECT_LE(alarms, 100);  // a quarter of 0.4
}

TEST(Screening, SimulatedFleetsAreSoundWhateverTheirChallenges) {
  int alarms = 0;
  for (const char* name : {"arbiter", "br", "ro"}) {
    const PufSpec puf = sim::specify_puf(name, {});
    for (const char* kind : {"random:1000", "gray:1000", "flip:20", "counter:1000"}) {
      for (std::uint64_t seed = 1; seed <= 25; ++seed) {
        const BitMatrix challenges = challenges_of(kind, puf.challenge_bits, seed);
        const Boards found =
            flagged(screen(challenges, testing::simulated_boards(puf, 40, challenges, seed)));
        alarms += found.empty() ? 0 : 1;
      }
    }
  }
  EXPECT_LE(alarms, 3) << "of 300 fleets";

  const PufSpec hbn = sim::specify_puf("hbn", {});
  for (const char* kind : {"random:400", "gray:400"}) {
    const BitMatrix challenges = challenges_of(kind, 256);
    EXPECT_EQ(flagged(screen(challenges, testing::simulated_boards(hbn, 40, challenges))),
              Boards{});
  }
}

TEST(Screening, NoOrderOfChallengesIsBlamedOnTheChips) {
  const auto shifted = [](std::uint64_t seed) {
    BitMatrix challenges = challenges_of("random:3000", 64, seed);
    for (std::size_t row = 1; row < challenges.rows(); ++row) {
      copy_bits(challenges.row(row - 1), 1, challenges.row(row), 0, 63);
    }
    return challenges;
  };
  const auto sorted = [](std::uint64_t seed) {
    const BitMatrix challenges = challenges_of("random:3000", 64, seed);
    std::vector<std::string> rows;
    for (std::size_t row = 0; row < challenges.rows(); ++row) {
      rows.push_back(to_bit_string(challenges.row(row), 64));
    }
    std::ranges::sort(rows);
    return BitMatrix::from_strings(rows);
  };
  const auto twice = [](std::uint64_t seed) {
    const BitMatrix once = challenges_of("random:1500", 64, seed);
    BitMatrix challenges = once;
    for (std::size_t row = 0; row < once.rows(); ++row) challenges.append(once.row(row));
    return challenges;
  };
  int alarms = 0;
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    for (const BitMatrix& challenges :
         {shifted(seed), sorted(seed), twice(seed), challenges_of("counter:128", 7),
          challenges_of("counter:16384", 14), challenges_of("counter:5000", 64)}) {
      for (const char* name : {"arbiter", "br"}) {
        const PufSpec puf = sim::specify_puf(name, {.bits = challenges.width()});
        const Screening screening =
            screen(challenges, testing::simulated_boards(puf, 24, challenges, seed));
        // Chips of seven stages truly are near-duplicates, under any challenges.
        const auto test = [&](const Verdict& verdict) {
          return challenges.width() == 7 ? verdict.is_periodic : verdict.is_flagged();
        };
        alarms += std::ranges::any_of(screening.verdicts, test) ? 1 : 0;
      }
    }
  }
  EXPECT_LE(alarms, 3) << "of 240 fleets";
}

TEST(Screening, ACounterThatCoversAllChallengesShowsDeadAndCopiedChips) {
  for (const char* name : {"arbiter", "ro"}) {
    const BitMatrix challenges = challenges_of("counter:16384", 14);
    auto boards = testing::simulated_boards(sim::specify_puf(name, {.bits = 14}), 20, challenges);
    boards[1].rounds[0] = Responses(challenges.rows(), 1);
    boards[3] = boards[4];
    EXPECT_EQ(flagged(screen(challenges, boards)), (Boards{1, 3, 4})) << name;
  }
}

TEST(Screening, PatternedChallengesHideNoDeadOrRepeatingHbn) {
  for (const char* kind : {"gray:600", "flip:3"}) {
    const BitMatrix challenges = challenges_of(kind, 256);
    const auto sound = testing::simulated_boards(sim::specify_puf("hbn", {}), 8, challenges);
    for (const std::size_t dead : {1, 5, 8}) {
      auto boards = sound;
      std::fill_n(boards.begin(), dead, Readouts{{Responses(challenges.rows(), 256)}});
      EXPECT_EQ(flagged(screen(challenges, boards)).size(), dead) << kind;
    }
    auto boards = sound;
    for (std::size_t index = 50; index < challenges.rows(); ++index) {
      boards[2].rounds[0].copy_from(sound[2].rounds[0].bytes(), index % 50, index, 1);
    }
    EXPECT_EQ(flagged(screen(challenges, boards)), Boards{2}) << kind;
  }
}

TEST(Screening, APeriodThatFitsOnlyOnceOrTwiceIsFound) {
  Random random(6);
  for (const std::size_t width : {1, 7, 37, 256}) {
    for (const std::size_t period : {900, 1100, 1500}) {
      std::vector<Readouts> boards = independent_boards(11, 2000, width, 0.5, random);
      Responses& bad = boards[4].rounds[0];
      for (std::size_t index = period; index < 2000; ++index) {
        for (std::size_t bit = 0; bit < width; ++bit)
          bad.set(index, bit, bad.bit(index - period, bit) != (random.uniform() < 0.02));
      }
      const Screening screening = screen(challenges_of("random:2000", 64), boards);
      EXPECT_EQ(flagged(screening), Boards{4}) << width << " " << period;
      EXPECT_EQ(screening.surveys[4].period.challenges, period) << width;
    }
  }
}

TEST(Screening, APeriodicChipIsFoundWithItsPeriod) {
  Random random(3);
  for (const char* kind : {"random:2000", "counter:2000"}) {
    for (const std::size_t width : {1, 8, 256}) {
      for (const std::size_t period : {2, 7, 64, 150}) {
        std::vector<Readouts> boards = independent_boards(10, 2000, width, 0.5, random);
        Responses& bad = boards[4].rounds[0];
        bad.set(1, 0, !bad.bit(0, 0));
        for (std::size_t index = period; index < 2000; ++index) {
          for (std::size_t bit = 0; bit < width; ++bit)
            bad.set(index, bit, bad.bit(index - period, bit));
        }
        const Screening screening = screen(challenges_of(kind, 64), boards);
        EXPECT_TRUE(screening.verdicts[4].is_periodic) << kind << " " << width << " " << period;
        EXPECT_EQ(screening.surveys[4].period.challenges, period) << kind << " " << width;
      }
    }
  }
}

TEST(Screening, ACounterHasFullEntropyAndIsStillFound) {
  Responses counter(2048, 8);
  for (std::size_t index = 0; index < 2048; ++index) counter.bytes()[index] = index;
  const Screening screening = screen(challenges_of("counter:2048", 16), {{{counter}}});
  EXPECT_DOUBLE_EQ(*screening.surveys[0].entropy, 1);
  EXPECT_TRUE(screening.verdicts[0].is_periodic);
  EXPECT_EQ(screening.surveys[0].period.challenges, 256);
}

TEST(Screening, EachPlantedFaultFlagsItsOwnChipAlone) {
  Random random(4);
  std::vector<Readouts> boards = independent_boards(20, 600, 37, 0.5, random);
  boards[2] = independent_boards(1, 600, 37, 0.2, random)[0];
  boards[9] = boards[15];
  for (std::size_t index = 0; index < 600; ++index) {
    boards[5].rounds[0].set(index, 36, true);
    for (std::size_t bit = 0; bit < 37; ++bit) {
      if (random.uniform() < 0.2)
        boards[9].rounds[0].set(index, bit, !boards[15].rounds[0].bit(index, bit));
    }
  }
  const Screening screening = screen(challenges_of("random:600", 64), boards);
  EXPECT_EQ(flagged(screening), (Boards{2, 5, 9, 15}));
  EXPECT_TRUE(screening.verdicts[2].has_low_entropy);
  EXPECT_NEAR(*screening.surveys[2].entropy, 0.7219, 0.02);
  EXPECT_EQ(screening.surveys[5].constant_positions, std::vector<std::uint32_t>{36});
  EXPECT_EQ(screening.verdicts[9].neighbour->board, 15);
  EXPECT_NEAR(screening.verdicts[9].neighbour->distance, 0.2, 0.01);
  EXPECT_EQ(screening.distinct_chips, 20);
  EXPECT_EQ(screening.unrelated_chips, 19);
}

TEST(Screening, AFleetOfCopiesIsOneChip) {
  Random random(5);
  const Readouts chip = independent_boards(1, 300, 1, 0.5, random)[0];
  const Screening screening = screen(challenges_of("random:300", 64), {chip, chip, chip});
  EXPECT_EQ(flagged(screening), (Boards{0, 1, 2}));
  EXPECT_EQ(screening.distinct_chips, 1);
}

}  // namespace
}  // namespace pufstation::chips
