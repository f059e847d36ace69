#include "host/store/merge.hpp"

#include <map>

#include "host/base/error.hpp"
#include "host/store/calibrations.hpp"
#include "host/store/challenge_blocks.hpp"
#include "host/store/check.hpp"
#include "host/store/coverage.hpp"

namespace pufstation::store {
namespace {

// What keeps two runs of one name from being the same experiment; empty if nothing does.
std::string_view difference_between(const Run& ours, const Run& theirs) {
  if (ours.settings.puf != theirs.settings.puf) return "another PUF";
  if (ours.image != theirs.image) return "another image";
  if (ours.challenge_digest != theirs.challenge_digest) return "other challenges";
  if (ours.settings != theirs.settings) return "other votes, rounds, delays or settling time";
  if (ours.fleet_seed != theirs.fleet_seed) return "other chips under the same serials";
  if (ours.noise != theirs.noise || ours.skew != theirs.skew) return "other simulated conditions";
  if (ours.temperature != theirs.temperature || ours.voltage != theirs.voltage) {
    return "another temperature or voltage";
  }
  return {};
}

class RunMerger {
 public:
  RunMerger(Database& target, Database& source, const Run& theirs, MergeTotals& totals,
            Progress& progress)
      : target_(target), source_(source), theirs_(theirs), totals_(totals), progress_(progress) {}

  void merge(const ChipMatcher& is_same_chip) {
    adopt_run();
    std::map<std::string, RunBoard> known;
    for (const RunBoard& board : list_boards(target_, ours_)) known[board.serial] = board;
    for (const RunBoard& their_board : list_boards(source_, theirs_)) {
      const auto [entry, is_new] = known.emplace(their_board.serial, their_board);
      RunBoard& our_board = entry->second;
      if (is_new) {
        add_board(target_, ours_, our_board);
        ++totals_.boards;
      } else if (our_board.simulated != their_board.simulated ||
                 our_board.tuning != their_board.tuning ||
                 (our_board.fingerprint != their_board.fingerprint &&
                  !is_same_chip(ours_.settings.puf, our_board.fingerprint,
                                their_board.fingerprint))) {
        refuse(fmt::format("another chip, or calibration, under the serial {}", our_board.serial));
      }
      copy_blocks(our_board, their_board);
    }
    for (const RunBoard& board : awaited_boards(source_, theirs_))
      await_board(target_, ours_, board);
  }

 private:
  [[noreturn]] void refuse(std::string_view difference) const {
    throw BadInput(
        "run '{}' of {} has {}; nothing was merged, so give one of the two another name "
        "with 'pufstation rename'",
        theirs_.name, source_.path().string(), difference);
  }

  void adopt_run() {
    const std::optional<Run> existing = find_run(target_, theirs_.name);
    ours_ = existing.value_or(theirs_);
    if (!existing) {
      create_run(target_, ours_, read_challenges(source_, theirs_, 0, theirs_.challenges));
      ++totals_.runs;
    }
    const std::string_view difference = difference_between(ours_, theirs_);
    if (!difference.empty()) refuse(difference);
    add_tags(target_, ours_, theirs_.tags);
  }

  void copy_blocks(const RunBoard& our_board, const RunBoard& their_board) {
    const Gaps gaps = find_gaps(target_, ours_, our_board);
    Statement rows = source_.query(
        fmt::format(
            "SELECT {}, outvoted FROM readout_blocks WHERE board_id = ? ORDER BY delay, first",
            BlockView::kColumns),
        their_board.id);
    while (rows.step()) {
      const BlockView block = BlockView::from(rows, true);
      if (!block.is_intact(theirs_, their_board, true)) {
        throw Failure(
            "{0} has a damaged block; nothing was merged, so see 'pufstation check --db {0}'",
            source_.path().string());
      }
      if (our_board.fingerprint.empty()) require_same_readouts(our_board, block);
      std::uint64_t unsettled = block.unsettled;
      for (const Range& gap : gaps.at(block.delay)) {
        const Range missing = overlap(gap, block.range);
        if (missing.count == 0) continue;
        write_readouts(target_, ours_, our_board, block.delay, missing.first,
                       unpacked(block, missing), std::exchange(unsettled, 0));
        totals_.readouts += missing.count * ours_.settings.rounds;
      }
      progress_.advance();
    }
  }

  // An imported board has no fingerprint, so only equal readouts show that it is the same.
  void require_same_readouts(const RunBoard& our_board, const BlockView& block) {
    Statement rows = target_.query(
        fmt::format("SELECT {} FROM readout_blocks WHERE board_id = ? AND delay = ? AND first < ? "
                    "AND first >= ? AND first + count > ?",
                    BlockView::kColumns),
        our_board.id, block.delay, block.range.end(),
        block.range.first - block.range.first % ours_.block_challenges, block.range.first);
    while (rows.step()) {
      const BlockView held = BlockView::from(rows, false);
      const Range shared = overlap(held.range, block.range);
      if (!held.is_intact(ours_, our_board, false) ||
          unpacked(held, shared).rounds != unpacked(block, shared).rounds) {
        refuse(fmt::format("other responses under the serial {}", our_board.serial));
      }
    }
  }

  Readouts unpacked(const BlockView& block, Range range) const {
    Readouts readouts;
    readouts.reshape(ours_.settings.rounds, range.count, ours_.settings.puf.response_bits);
    block.unpack(ours_, range, readouts);
    return readouts;
  }

  Database& target_;
  Database& source_;
  const Run& theirs_;
  Run ours_;
  MergeTotals& totals_;
  Progress& progress_;
};

}  // namespace

void merge_database(Database& target, Database& source, const ChipMatcher& is_same_chip,
                    MergeTotals& totals, Progress& progress) {
  // One snapshot, in case a station is still writing to it.
  source.run_script("BEGIN");
  std::vector<Run> runs;
  for (const std::string& name : run_names(source)) runs.push_back(require_run(source, name));
  std::uint64_t blocks = 0;
  for (const Run& run : runs) blocks += count_blocks(source, run);
  progress.begin("blocks of " + source.path().filename().string(), blocks);
  for (const Run& run : runs) RunMerger(target, source, run, totals, progress).merge(is_same_chip);
  merge_calibrations(target, source, [&](ByteSpan ours, ByteSpan theirs) {
    return is_same_chip({.response_bits = 1}, ours, theirs);
  });
  merge_enrollments(target, source, totals.enrollments);
  source.run_script("COMMIT");
}

}  // namespace pufstation::store
