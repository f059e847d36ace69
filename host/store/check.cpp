#include "host/store/check.hpp"

#include "host/base/error.hpp"
#include "host/store/challenge_blocks.hpp"

namespace pufstation::store {
namespace {

bool are_challenges_intact(Database& database, const Run& run) {
  try {
    return digest_challenges(read_challenges(database, run, 0, run.challenges)) ==
           run.challenge_digest;
  } catch (const Failure&) {
    return false;
  }
}

}  // namespace

RunCheck check_run(Database& database, const Run& run, Progress& progress) {
  RunCheck check{.blocks = static_cast<std::uint64_t>(database.integer(
                     "SELECT count(*) FROM challenge_blocks WHERE run_id = ?", run.id)),
                 .has_damaged_challenges = !are_challenges_intact(database, run)};
  Statement rows = database.query(fmt::format(
      "SELECT {}, outvoted, rowid FROM readout_blocks WHERE board_id = ?", BlockView::kColumns));
  for (const RunBoard& board : list_boards(database, run)) {
    for (rows.bind(board.id); rows.step(); ++check.blocks) {
      const BlockView block = BlockView::from(rows, true);
      if (!block.is_intact(run, board, true)) {
        check.damaged.push_back({board.serial, block.delay, block.range, rows.integer(8)});
      }
      progress.advance();
    }
  }
  return check;
}

std::uint64_t count_blocks(Database& database, const Run& run) {
  return database.integer(
      "SELECT count(*) FROM run_boards JOIN readout_blocks ON board_id = id WHERE run_id = ?",
      run.id);
}

std::vector<std::string> check_file(Database& database) {
  std::vector<std::string> errors;
  for (Statement rows = database.query("PRAGMA integrity_check(20)"); rows.step();) {
    if (rows.text(0) != "ok") errors.push_back(rows.text(0));
  }
  return errors;
}

void drop_block(Database& database, const DamagedBlock& block) {
  database.execute("DELETE FROM readout_blocks WHERE rowid = ?", block.row);
}

}  // namespace pufstation::store
