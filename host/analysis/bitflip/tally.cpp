#include "host/analysis/bitflip/tally.hpp"

#include <tbb/parallel_for.h>

#include <cmath>

#include "host/bits/bit_slices.hpp"

namespace pufstation::bitflip {
namespace {

static_assert(kBoardsAtOnce == kSliceLanes);

using LaneCounts = std::array<std::uint32_t, kSliceLanes>;

// Fills `reference` as Responses would hold it, and returns the distance between rounds.
double read_board(const Fleet& fleet, std::size_t board, std::span<std::uint8_t> reference,
                  Progress& progress) {
  constexpr std::size_t kBlocksAtOnce = 8;  // and so whole bytes at any width
  const FleetShape& shape = fleet.shape();
  const std::size_t step = kBlocksAtOnce * shape.block_challenges;
  thread_local Readouts readouts;
  thread_local Responses voted;
  std::uint64_t differing = 0;
  for (std::size_t first = 0; first < shape.challenges; first += step) {
    const std::size_t count = std::min(step, shape.challenges - first);
    fleet.read(board, first, count, Counts::kSkip, readouts);
    majority(readouts.rounds, voted);
    std::ranges::copy(voted.bytes(),
                      &reference[Responses::packed_bytes(first, shape.response_bits)]);
    for (std::size_t round = 1; round < shape.rounds; ++round) {
      differing +=
          hamming_distance(readouts.rounds[round - 1].bytes(), readouts.rounds[round].bytes());
    }
    progress.advance(count);
  }
  const std::size_t compared = (shape.rounds - 1) * shape.challenges * shape.response_bits;
  return compared == 0 ? 0 : static_cast<double>(differing) / static_cast<double>(compared);
}

// Counts in each lane how many pairs differ, and returns the total.
template <class SliceOfRow>
std::uint64_t count_changes(std::span<const Pair> pairs, SliceOfRow slice_of, LaneCounts& counts) {
  std::array<Slice, 255> changes;
  std::uint64_t total = 0;
  for (; !pairs.empty(); pairs = pairs.subspan(std::min(changes.size(), pairs.size()))) {
    const std::size_t count = std::min(changes.size(), pairs.size());
    for (std::size_t at = 0; at < count; ++at) {
      changes[at] = slice_of(pairs[at].first) ^ slice_of(pairs[at].second);
      total += std::popcount(changes[at]);
    }
    count_lanes(std::span(changes).first(count), counts);
  }
  return total;
}

// For each challenge, the one-bit responses of all the boards.
std::vector<Slice> read_side_by_side(const Fleet& fleet, std::size_t first_board,
                                     std::span<Tally> tallies, Progress& progress) {
  constexpr std::size_t kCacheLine = 64;
  const std::size_t squares = (fleet.shape().challenges + kSliceLanes - 1) / kSliceLanes;
  // An odd number of lines apart, the boards do not compete for the same sets of the cache.
  const std::size_t stride = ((squares * sizeof(Slice) / kCacheLine + 1) | 1) * kCacheLine;
  Bytes by_board(tallies.size() * stride);
  tbb::parallel_for(std::size_t{0}, tallies.size(), [&](std::size_t board) {
    tallies[board].round_distance = read_board(
        fleet, first_board + board, std::span(by_board).subspan(board * stride, stride), progress);
  });
  std::vector<Slice> slices(squares * kSliceLanes);
  tbb::parallel_for(std::size_t{0}, squares, [&](std::size_t at) {
    std::array<Slice, kSliceLanes> square{};
    for (std::size_t board = 0; board < tallies.size(); ++board) {
      square[board] = load_slice(by_board, board * stride + at * sizeof(Slice));
    }
    transpose(square);
    for (std::size_t bit = 0; bit < kSliceLanes; ++bit) {
      slices[at * kSliceLanes + bit] = square[lane_of_packed_bit(bit)];
    }
  });
  return slices;
}

void count_side_by_side(const std::vector<Slice>& slices, const PairTable& table,
                        std::span<Tally> tallies, FlipCounts Tally::*flips) {
  for (Tally& tally : tallies) tally.*flips = FlipCounts(table.positions());
  // One group at a time: its cells mostly read the same challenges, which then stay in the cache.
  tbb::parallel_for(std::size_t{0}, table.cells.size(), [&](std::size_t turn) {
    const std::size_t cell = cell_of(turn % table.positions(), turn / table.positions());
    LaneCounts counts{};
    count_changes(
        table.cells[cell], [&](std::size_t row) { return slices[row]; }, counts);
    for (std::size_t board = 0; board < tallies.size(); ++board) {
      (tallies[board].*flips).cells[cell] = counts[board];
    }
  });
}

double distance_between_halves(const Responses& wide) {
  const std::size_t rows = wide.count() / 2;
  const std::size_t bytes = Responses::packed_bytes(rows, wide.width());
  const auto differing = hamming_distance(wide.bytes().first(bytes), wide.bytes().last(bytes));
  return static_cast<double>(differing) / static_cast<double>(rows * wide.width());
}

// Adds to `output_bits`, unless it is empty.
FlipCounts count_wide(const Responses& reference, const PairTable& table,
                      std::span<OutputBitSums> output_bits) {
  const std::size_t row_bytes = bytes_for(reference.width());
  FlipCounts flips(table.positions());
  for (std::size_t position = 0; position < table.positions(); ++position) {
    for (std::size_t byte = 0; byte < row_bytes; byte += sizeof(Slice)) {
      const Slice within_row = first_lanes(8 * (row_bytes - byte));
      const auto slice_of = [&](std::size_t row) {
        return load_slice(reference.bytes(), row * row_bytes + byte) & within_row;
      };
      LaneCounts counts{};
      std::size_t pairs = 0;
      for (std::size_t cell = cell_of(position, 0); cell < cell_of(position + 1, 0); ++cell) {
        flips.cells[cell] += count_changes(table.cells[cell], slice_of, counts);
        pairs += table.cells[cell].size();
      }
      if (pairs == 0) continue;
      const std::size_t end = std::min(output_bits.size(), 8 * byte + kSliceLanes);
      for (std::size_t bit = 8 * byte; bit < end; ++bit) {
        const double share = counts[lane_of_packed_bit(bit % kSliceLanes)] / double(pairs);
        output_bits[bit].probability += share;
        output_bits[bit].deviation += std::abs(share - 0.5);
      }
    }
  }
  return flips;
}

}  // namespace

std::vector<Tally> tally_boards(const Fleet& fleet, const PairIndex& index, std::size_t first_board,
                                std::size_t boards, Progress& progress) {
  const FleetShape& shape = fleet.shape();
  std::vector<Tally> tallies(boards);
  if (shape.response_bits == 1) {
    const std::vector<Slice> slices = read_side_by_side(fleet, first_board, tallies, progress);
    count_side_by_side(slices, index.single, tallies, &Tally::single);
    count_side_by_side(slices, index.multiple, tallies, &Tally::multiple);
    return tallies;
  }
  tbb::parallel_for(std::size_t{0}, boards, [&](std::size_t board) {
    Tally& tally = tallies[board];
    Responses reference(shape.challenges, shape.response_bits);
    tally.round_distance = read_board(fleet, first_board + board, reference.bytes(), progress);
    tally.unrelated_distance = distance_between_halves(reference);
    tally.output_bits.resize(shape.response_bits);
    tally.single = count_wide(reference, index.single, tally.output_bits);
    tally.multiple = count_wide(reference, index.multiple, {});
  });
  return tallies;
}

}  // namespace pufstation::bitflip
