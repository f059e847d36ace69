#include <gtest/gtest.h>

#include "host/base/error.hpp"
#include "host/store/challenge_blocks.hpp"
#include "host/store/check.hpp"
#include "host/store/coverage.hpp"
#include "host/store/database.hpp"
#include "host/store/stored_fleet.hpp"
#include "tests/support/fleets.hpp"
#include "tests/support/scratch_folder.hpp"

namespace pufstation::store {
namespace {

std::string to_hex(ByteSpan bytes) {
  std::string text;
  for (const std::uint8_t byte : bytes) text += fmt::format("{:02X}", byte);
  return text;
}

// One board's random readouts, in a run that does not hold them yet.
struct Stored {
  Stored(std::uint32_t width, std::uint32_t rounds, std::size_t count)
      : challenges(testing::challenges_of("random:" + std::to_string(count), 300)),
        run{.name = "run",
            .settings = {.puf = {.challenge_bits = 300, .response_bits = width},
                         .votes = 999,
                         .rounds = rounds,
                         .delays = {8}}} {
    for (const Readouts& round : testing::independent_boards(rounds, count, width, 0.5, random)) {
      truth.rounds.push_back(round.rounds[0]);
    }
    truth.outvoted.resize(count * rounds);
    for (std::uint32_t& outvoted : truth.outvoted) outvoted = random.below(width * 499 + 1);
    create_run(database, run, challenges);
    add_board(database, run, board);
  }

  Readouts part(Range range) const {
    Readouts readouts;
    MemoryFleet(challenges, {truth}).read(0, range.first, range.count, Counts::kRead, readouts);
    return readouts;
  }
  void write(Range range) { write_readouts(database, run, board, 8, range.first, part(range)); }
  Readouts read(Range range) const {
    Readouts readouts;
    StoredFleet(database.path(), run, {board}, 8, run.challenges)
        .read(0, range.first, range.count, Counts::kRead, readouts);
    return readouts;
  }

  testing::ScratchFolder folder;
  Database database = open_database(folder / "test.db", Access::kWrite);
  Random random{1};
  BitMatrix challenges;
  Run run;
  RunBoard board{.serial = "A", .kind = "model", .simulated = true};
  Readouts truth;
};

TEST(Blocks, AnyRangeReadsBackHoweverItWasCutForWriting) {
  for (const auto& [width, rounds] : {std::pair(1, 200), std::pair(37, 20), std::pair(256, 2)}) {
    Stored stored(width, rounds, 3000);
    Transaction transaction(stored.database);
    for (std::size_t first = 0, count = 0; first < 3000; first += count) {
      count = std::min<std::size_t>(3000 - first, 1 + stored.random.below(150));
      stored.write({first, count});
    }
    transaction.commit();
    const std::size_t whole_blocks = (3000 - 1) / stored.run.block_challenges + 1;
    EXPECT_GT(whole_blocks, 1);
    EXPECT_LE(count_blocks(stored.database, stored.run), whole_blocks + 1) << "pieces are joined";
    for (int trial = 0; trial < 20; ++trial) {
      const std::size_t first = stored.random.below(3000);
      const Range range{first, 1 + stored.random.below(3000 - first)};
      ASSERT_EQ(stored.read(range), stored.part(range)) << width;
      ASSERT_EQ(read_challenges(stored.database, stored.run, range.first, range.count),
                stored.challenges.slice(range.first, range.count));
    }
  }
}

TEST(Blocks, TheViewGivesOneRowForEachReadout) {
  for (const std::uint32_t width : {1, 37, 256}) {
    Stored stored(width, 3, 1001);
    stored.write({0, 13});
    stored.write({13, 988});
    Statement rows = stored.database.query(
        "SELECT challenge, response, outvoted FROM readouts WHERE run = 'run' AND board = 'A' AND "
        "delay = 8 AND simulated ORDER BY challenge_number, round");
    std::vector<BitMatrix> rounds;
    rounds.reserve(3);
    for (const Responses& round : stored.truth.rounds) rounds.push_back(round.to_matrix());
    for (std::size_t at = 0; at < 3003; ++at) {
      ASSERT_TRUE(rows.step());
      const ByteSpan response = rounds[at % 3].row(at / 3);
      ASSERT_EQ(rows.text(0), to_hex(stored.challenges.row(at / 3)));
      ASSERT_EQ(rows.text(1), width == 1 ? to_bit_string(response, 1) : to_hex(response));
      ASSERT_EQ(rows.integer(2), stored.truth.outvoted[at]);
    }
    EXPECT_FALSE(rows.step());
  }
}

TEST(Blocks, AnyChangedColumnIsFoundAndNeverRead) {
  const std::vector<std::string> changes = {"responses = CAST(zeroblob(length(responses)) AS BLOB)",
                                            "outvoted = CAST(zeroblob(length(outvoted)) AS BLOB)",
                                            "outvoted = x''",
                                            "first = first + 1",
                                            "count = count - 1",
                                            "count = count + 4000000000",
                                            "delay = 9",
                                            "unsettled = 1",
                                            "responses_checksum = ~responses_checksum"};
  for (const std::string& change : changes) {
    Stored stored(256, 2, 700);
    stored.write({0, 700});
    Progress progress;
    ASSERT_TRUE(check_run(stored.database, stored.run, progress).damaged.empty());
    stored.database.execute("UPDATE readout_blocks SET " + change + " WHERE first = 0");
    EXPECT_EQ(check_run(stored.database, stored.run, progress).damaged.size(), 1) << change;
    EXPECT_THROW(stored.read({0, 700}), Failure) << change;
  }
}

TEST(Coverage, GapsAreWhatIsNotStored) {
  Stored stored(256, 2, 700);
  stored.write({0, 10});
  stored.write({30, 620});
  EXPECT_EQ(find_gaps(stored.database, stored.run, stored.board).at(8),
            (std::vector<Range>{{10, 20}, {650, 50}}));
  EXPECT_EQ(stored_readouts(stored.database, stored.run, stored.board), 1260);
}

TEST(Coverage, AnalysesGetTheLargestRectangle) {
  Stored stored(256, 2, 700);
  for (const std::size_t held : {700, 500, 600, 20}) {
    stored.board.serial = std::to_string(held);
    add_board(stored.database, stored.run, stored.board);
    stored.write({0, held});
  }
  const Rectangle usable =
      largest_rectangle(stored.database, stored.run, list_boards(stored.database, stored.run), {8});
  EXPECT_EQ(usable.challenges, 500);
  EXPECT_EQ(usable.left_out, (std::vector<std::string>{"A", "20"}));
}

}  // namespace
}  // namespace pufstation::store
