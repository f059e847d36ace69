#include "host/store/readout_blocks.hpp"

#include <algorithm>

#include "host/base/error.hpp"
#include "host/base/random.hpp"
#include "host/bits/readout_table.hpp"
#include "host/store/checksum.hpp"

namespace pufstation::store {
namespace {

// A slow board's block is committed in pieces. More than this many are joined once it is whole.
constexpr std::int64_t kMostPieces = 2;

std::int64_t checksum(ByteSpan bytes, const RunBoard& board, const BlockView& block) {
  const std::uint64_t place = derive_seed(seed_from_text(board.serial), block.delay,
                                          block.range.first, block.range.count, block.unsettled);
  return checksum_bytes(bytes, place);
}

std::size_t count_bytes(const Run& run) {
  return outvoted_bytes(run.settings.puf.response_bits, run.settings.votes);
}

std::size_t round_bytes(const Run& run, std::size_t challenges) {
  return Responses::packed_bytes(challenges, run.settings.puf.response_bits);
}

// Stores `range`, which starts at index `offset` of `readouts`, as one row.
void insert_block(Database& database, const Run& run, const RunBoard& board, BlockView block,
                  const Readouts& readouts, std::size_t offset) {
  const std::size_t count = block.range.count;
  const std::size_t rounds = readouts.rounds.size();
  const std::size_t stride = Responses::stride_bits(run.settings.puf.response_bits);
  Bytes responses(rounds * round_bytes(run, count));
  for (std::size_t round = 0; round < rounds; ++round) {
    copy_bits(readouts.rounds[round].bytes(), offset * stride, responses,
              8 * round * round_bytes(run, count), count * stride);
  }
  const std::size_t size = readouts.outvoted.empty() ? 0 : count_bytes(run);
  Bytes outvoted(count * rounds * size);
  for (std::size_t byte = 0; byte < size; ++byte) {
    const std::uint32_t* counts = &readouts.outvoted[offset * rounds];
    std::uint8_t* target = &outvoted[byte];
    for (std::size_t at = 0; at < count * rounds; ++at)
      target[at * size] = counts[at] >> (8 * byte);
  }
  database.execute("INSERT INTO readout_blocks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", board.id,
                   block.delay, block.range.first, count, block.unsettled,
                   checksum(responses, board, block), checksum(outvoted, board, block),
                   ByteSpan(responses), ByteSpan(outvoted));
}

// Every row wastes part of a page, so small ones would swell the file.
void join_pieces(Database& database, const Run& run, const RunBoard& board, std::uint32_t delay,
                 Range whole) {
  const auto pieces = [&](std::string_view action) {
    return database.query(
        fmt::format("{} FROM readout_blocks WHERE board_id = ? AND delay = ? AND first >= ? "
                    "AND first < ?",
                    action),
        board.id, delay, whole.first, whole.end());
  };
  Statement totals = pieces("SELECT count(*), sum(count)");
  totals.step();
  if (totals.integer(0) <= kMostPieces || !std::cmp_equal(totals.integer(1), whole.count)) return;

  BlockView joined{.delay = delay, .range = whole};
  Readouts readouts;
  readouts.reshape(run.settings.rounds, whole.count, run.settings.puf.response_bits);
  for (Statement rows = pieces(fmt::format("SELECT {}, outvoted", BlockView::kColumns));
       rows.step();) {
    const BlockView piece = BlockView::from(rows, true);
    if (!piece.is_intact(run, board, true)) return;  // a fresh checksum would hide the damage
    piece.unpack(run, whole, readouts);
    joined.unsettled += piece.unsettled;
  }
  pieces("DELETE").step();
  insert_block(database, run, board, joined, readouts, 0);
}

}  // namespace

BlockView BlockView::from(const Statement& row, bool with_counts) {
  BlockView block;
  row.read(block.delay, block.range.first, block.range.count, block.unsettled,
           block.responses_checksum, block.outvoted_checksum);
  block.responses = row.blob(6);
  if (with_counts) block.outvoted = row.blob(7);
  return block;
}

bool BlockView::is_intact(const Run& run, const RunBoard& board, bool with_counts) const {
  const std::size_t rounds = run.settings.rounds;
  if (range.count == 0 || range.first >= run.challenges ||
      range.count > run.challenges - range.first ||
      responses.size() != rounds * round_bytes(run, range.count) ||
      responses_checksum != checksum(responses, board, *this)) {
    return false;
  }
  if (!with_counts) return true;
  return (outvoted.empty() || outvoted.size() == range.count * rounds * count_bytes(run)) &&
         outvoted_checksum == checksum(outvoted, board, *this);
}

void BlockView::unpack(const Run& run, Range wanted, Readouts& readouts) const {
  const auto [first, count] = overlap(range, wanted);
  const std::size_t rounds = run.settings.rounds;
  for (std::size_t round = 0; round < rounds; ++round) {
    readouts.rounds[round].copy_from(responses.subspan(round * round_bytes(run, range.count)),
                                     first - range.first, first - wanted.first, count);
  }
  if (outvoted.empty()) return;
  readouts.outvoted.resize(wanted.count * rounds);
  const std::size_t size = count_bytes(run);
  std::uint32_t* counts = &readouts.outvoted[(first - wanted.first) * rounds];
  for (std::size_t byte = 0; byte < size; ++byte) {
    const std::uint8_t* source = &outvoted[(first - range.first) * rounds * size + byte];
    for (std::size_t at = 0; at < count * rounds; ++at) {
      counts[at] |= std::uint32_t{source[at * size]} << (8 * byte);
    }
  }
}

void write_readouts(Database& database, const Run& run, const RunBoard& board, std::uint32_t delay,
                    std::size_t first, const Readouts& readouts, std::uint64_t unsettled) {
  const std::size_t end = first + readouts.challenges();
  for (std::size_t next = first; next < end;) {
    const std::size_t block_first = next - next % run.block_challenges;
    const Range whole{block_first, std::min(run.block_challenges, run.challenges - block_first)};
    const Range piece{next, std::min(whole.end(), end) - next};
    insert_block(database, run, board,
                 {.delay = delay, .range = piece, .unsettled = std::exchange(unsettled, 0)},
                 readouts, next - first);
    if (piece != whole && piece.end() == whole.end())
      join_pieces(database, run, board, delay, whole);
    next = piece.end();
  }
}

}  // namespace pufstation::store
