#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "host/base/error.hpp"
#include "host/base/random.hpp"
#include "host/exchange/names.hpp"
#include "host/exchange/read_dataset.hpp"
#include "host/exchange/write/staged_output.hpp"
#include "host/exchange/write/writers.hpp"
#include "tests/exchange/scratch.hpp"

namespace pufstation::exchange {
namespace {

const std::vector<std::string> kAwkwardNames = {
    "=1+1", "a,b", "say \"hi\"", "#7", "'quoted", "two\nlines", "../up", "ß板", "-1", "response"};

BitMatrix random_rows(Random& random, std::size_t rows, std::size_t width) {
  BitMatrix matrix(rows, width);
  random.fill(matrix.bytes());
  for (std::size_t row = 0; row < rows; ++row) clear_padding(matrix.row(row), width);
  return matrix;
}

// Narrow challenges recur, which a run must survive too.
RunSource arbitrary_run(std::size_t least_challenge_bits) {
  const auto pick = [](std::size_t least, std::size_t most) {
    return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
  };
  Random random(pick(0, 1'000'000));
  const std::size_t count = pick(1, 30);
  const std::size_t bits = pick(0, 1) == 0 ? 1 : pick(2, 70);
  const std::size_t rounds = pick(1, 3);
  const BitMatrix challenges =
      random_rows(random, count, pick(least_challenge_bits, pick(0, 1) == 0 ? 3 : 70));
  RunSource run{.delays = pick(0, 1) == 0 ? std::vector{0U} : std::vector{3U, 11U}};
  std::vector<std::string> names = kAwkwardNames;
  random.shuffle(names);
  for (std::size_t left = pick(1, 4); left > 0; --left) {
    const std::array<std::optional<bool>, 3> marks = {std::nullopt, false, true};
    run.boards.push_back({names[left], marks[pick(0, 2)]});
  }
  while (run.fleets.size() < run.delays.size()) {
    std::vector<Readouts> boards(run.boards.size());
    for (Readouts& board : boards) {
      while (board.rounds.size() < rounds)
        board.rounds.emplace_back(random_rows(random, count, bits));
    }
    run.fleets.push_back(std::make_unique<MemoryFleet>(challenges, boards));
  }
  return run;
}

void assert_same_readouts(const Dataset& data, const RunSource& run) {
  RC_ASSERT(data.challenges == run.fleets.front()->challenges(0, run.shape().challenges));
  std::size_t delivered = 0;
  data.deliver([&](std::size_t board, std::size_t delay, const Readouts& readouts) {
    Readouts expected;
    run.fleets[delay]->read(board, 0, run.shape().challenges, Counts::kSkip, expected);
    RC_ASSERT(readouts == expected);
    ++delivered;
  });
  RC_ASSERT(delivered == run.boards.size() * data.delays.size());
}

RC_GTEST_PROP(RoundTrip, NpzAndCsvReadBackIdentical, ()) {
  const RunSource run = arbitrary_run(0);
  const Scratch scratch;
  Progress progress;
  write_npz(run, scratch.folder() / "npz", progress);
  write_csv(run, false, scratch.folder() / "csv", progress);
  write_csv(run, true, scratch.folder() / "hex", progress);
  for (const char* name : {"npz", "csv", "hex"}) {
    const Dataset data = read_dataset({scratch.folder() / name}, {}, progress);
    RC_ASSERT(data.boards == run.boards);
    RC_ASSERT(data.delays == run.delays);
    assert_same_readouts(data, run);
  }
}

RC_GTEST_PROP(RoundTrip, PypufKeepsTheReadoutsAndTheSimulatedMark, ()) {
  const RunSource run = arbitrary_run(1);
  const Scratch scratch;
  Progress progress;
  std::vector<std::filesystem::path> files;
  for (const std::string& name : pypuf_file_names(run.boards)) {
    files.push_back(scratch.folder() / name);
    write_pypuf(*run.fleets.front(), files.size() - 1, files.back(), progress);
  }
  const Dataset data = read_dataset(files, {}, progress);
  assert_same_readouts(data, run);
  for (std::size_t board = 0; board < run.boards.size(); ++board) {
    RC_ASSERT((data.boards[board].simulated == true) == (run.boards[board].simulated == true));
  }
}

TEST(Nist, CutsTheMajorityIntoSymbols) {
  Readouts readouts;
  for (const char* first : {"10110", "00110", "10111"}) {
    readouts.rounds.emplace_back(BitMatrix::from_strings({first, "01011"}));
  }
  const Scratch scratch;
  Progress progress;
  const MemoryFleet fleet(BitMatrix(2, 0), {readouts});
  EXPECT_EQ(write_nist(fleet, 3, scratch.folder() / "out", progress), 1);
  std::string symbols;
  std::getline(std::ifstream(scratch.folder() / "out"), symbols);
  EXPECT_EQ(symbols, "\5\4\5");
}

TEST(FileStems, StayInTheFolderAndApart) {
  EXPECT_THAT(file_stems_for({"../x", ".._x", "/etc", "A", "a", "-rf"}),
              testing::ElementsAre("_._x", "2__._x", "_etc", "A", "5_a", "_rf"));
}

TEST(StagedOutput, LeavesNothingUnlessPublished) {
  const Scratch scratch;
  {
    const StagedOutput output({scratch.folder() / "new/deeper/file"}, false);
    OutputFile(output.draft(0)).write("half");
  }
  EXPECT_TRUE(std::filesystem::is_empty(scratch.folder()));
}

TEST(StagedOutput, ReplacesOnlyWhenAsked) {
  const Scratch scratch;
  const std::filesystem::path path = scratch.write("file", "old");
  EXPECT_THROW(StagedOutput({path}, false), BadInput);
  EXPECT_THROW(StagedOutput({scratch.folder()}, true), BadInput);
  create_symlink(path, scratch.folder() / "link");
  EXPECT_THROW(StagedOutput({scratch.folder() / "link"}, true), BadInput);
  StagedOutput output({path}, true);
  OutputFile(output.draft(0)).write("newer");
  EXPECT_EQ(file_size(path), 3);
  EXPECT_EQ(output.publish(), 5);
  EXPECT_EQ(file_size(path), 5);
}

}  // namespace
}  // namespace pufstation::exchange
