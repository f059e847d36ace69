#include "host/store/stored_fleet.hpp"

#include "host/base/error.hpp"
#include "host/store/challenge_blocks.hpp"
#include "host/store/database.hpp"

namespace pufstation::store {
namespace {

std::string select_blocks(std::string_view more_columns) {
  return fmt::format(
      "SELECT {}{} FROM readout_blocks WHERE board_id = ? AND delay = ? AND first >= ? "
      "AND first < ? AND first + count > ? ORDER BY first",
      BlockView::kColumns, more_columns);
}

}  // namespace

// A connection for one thread at a time.
struct StoredFleet::Reader {
  Database database;
  Statement responses = database.query(select_blocks(""));
  Statement responses_and_counts = database.query(select_blocks(", outvoted"));
};

StoredFleet::StoredFleet(std::filesystem::path database, Run run, std::vector<RunBoard> boards,
                         std::uint32_t delay, std::size_t challenges)
    : database_(std::move(database)),
      run_(std::move(run)),
      boards_(std::move(boards)),
      delay_(delay),
      shape_{.boards = boards_.size(),
             .challenges = challenges,
             .challenge_bits = run_.settings.puf.challenge_bits,
             .response_bits = run_.settings.puf.response_bits,
             .rounds = run_.settings.rounds,
             .votes = run_.settings.votes,
             .block_challenges = run_.block_challenges} {}

StoredFleet::~StoredFleet() = default;

std::unique_ptr<StoredFleet::Reader> StoredFleet::borrow() const {
  const std::scoped_lock lock(mutex_);
  if (idle_readers_.empty()) {
    return std::make_unique<Reader>(Reader{open_database(database_, Access::kRead)});
  }
  std::unique_ptr<Reader> reader = std::move(idle_readers_.back());
  idle_readers_.pop_back();
  return reader;
}

void StoredFleet::give_back(std::unique_ptr<Reader> reader) const {
  const std::scoped_lock lock(mutex_);
  idle_readers_.push_back(std::move(reader));
}

BitMatrix StoredFleet::challenges(std::size_t first, std::size_t count) const {
  std::unique_ptr<Reader> reader = borrow();
  BitMatrix challenges = read_challenges(reader->database, run_, first, count);
  give_back(std::move(reader));
  return challenges;
}

void StoredFleet::read(std::size_t board, std::size_t first, std::size_t count, Counts counts,
                       Readouts& readouts) const {
  readouts.reshape(shape_.rounds, count, shape_.response_bits);
  readouts.outvoted.clear();
  if (count == 0) return;

  const bool with_counts = counts == Counts::kRead;
  const Range wanted{first, count};
  std::unique_ptr<Reader> reader = borrow();
  Statement& rows = with_counts ? reader->responses_and_counts : reader->responses;
  rows.bind(boards_[board].id, delay_, first - first % run_.block_challenges, wanted.end(), first);
  std::size_t next = first;
  while (rows.step()) {
    const BlockView block = BlockView::from(rows, with_counts);
    if (block.range.first > next || !block.is_intact(run_, boards_[board], with_counts)) break;
    block.unpack(run_, wanted, readouts);
    next = block.range.end();
  }
  if (next < wanted.end()) {
    throw Failure(
        "run '{}' has a damaged block for board {} at challenge {}; see 'pufstation check', or "
        "leave the board out with --without",
        run_.name, boards_[board].serial, next + 1);
  }
  rows.reset();
  give_back(std::move(reader));
}

}  // namespace pufstation::store
