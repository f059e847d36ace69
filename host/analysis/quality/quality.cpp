#include "host/analysis/quality/quality.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <numeric>

#include "host/analysis/quality/bit_counter.hpp"
#include "host/analysis/quality/board_sums.hpp"
#include "host/analysis/quality/voted_error.hpp"

namespace pufstation::analysis {
namespace {

// Boards that one task takes at least, so that joining two tasks' counters costs little.
constexpr std::size_t kBoardsPerTask = 128;

struct ReadoutCounts {
  std::uint64_t ones = 0;
  std::uint64_t round_distance = 0;
  std::uint64_t unstable = 0;
  std::uint64_t outvoted = 0;
  std::uint64_t counted_readouts = 0;  // those that came with an outvoted count

  void add(const ReadoutCounts& other) {
    std::atomic_ref(ones) += other.ones;
    std::atomic_ref(round_distance) += other.round_distance;
    std::atomic_ref(unstable) += other.unstable;
    std::atomic_ref(outvoted) += other.outvoted;
    std::atomic_ref(counted_readouts) += other.counted_readouts;
  }

  ReadoutQuality figures(const FleetShape& shape, std::size_t boards) const {
    const auto bits = static_cast<double>(boards * shape.challenges * shape.response_bits);
    ReadoutQuality quality{.ones = ones / (bits * shape.rounds)};
    if (shape.rounds > 1) {
      quality.intra_distance = round_distance / (bits * pairs_among(shape.rounds));
      quality.stable_bits = (bits - unstable) / bits;
    }
    if (shape.votes > 1 && counted_readouts > 0) {
      quality.single_evaluation_error =
          outvoted / (static_cast<double>(counted_readouts) * shape.votes * shape.response_bits);
    }
    return quality;
  }
};

// Sums counts by response position, by adding stripes of whole responses on top of each other.
class PositionCounter {
 public:
  explicit PositionCounter(std::size_t width)
      : width_(width),
        stripe_bytes_(bytes_for(width) * (1024 / bytes_for(width) + 1)),
        stripes_(stripe_bytes_) {}

  void add(BitCounter& counter) {
    const std::vector<ByteSpan> digits = counter.digits();
    for (std::size_t digit = 0; digit < digits.size(); ++digit) {
      const ByteSpan plane = digits[digit];
      for (std::size_t at = 0; at < plane.size(); at += stripe_bytes_) {
        stripes_.add(plane.subspan(at, std::min(stripe_bytes_, plane.size() - at)), digit);
      }
    }
  }

  void add_to(std::vector<std::uint64_t>& totals) {
    const std::vector<ByteSpan> digits = stripes_.digits();
    for (std::size_t digit = 0; digit < digits.size(); ++digit) {
      for (std::size_t at = 0; at < 8 * stripe_bytes_; at += Responses::stride_bits(width_)) {
        for (std::size_t position = 0; position < width_; ++position) {
          totals[position] += std::uint64_t{get_bit(digits[digit], at + position)} << digit;
        }
      }
    }
  }

 private:
  std::size_t width_;
  std::size_t stripe_bytes_;
  BitCounter stripes_;
};

void mark_differences(const std::uint8_t* __restrict one, const std::uint8_t* __restrict other,
                      std::uint8_t* __restrict marks, std::size_t bytes) {
  const std::size_t vectorised = bytes / 16 * 16;
  for (std::size_t at = 0; at < vectorised; ++at) marks[at] |= one[at] ^ other[at];
  for (std::size_t at = vectorised; at < bytes; ++at) marks[at] |= one[at] ^ other[at];
}

// For each bit of one block of challenges, how many boards give 1, and how many waver.
// A body for tbb::parallel_reduce over boards.
class BlockCensus {
 public:
  struct Block {
    const Fleet& fleet;
    std::size_t first;
    std::size_t count;
    std::span<ReadoutCounts> boards;
    Progress& progress;
  };

  explicit BlockCensus(const Block& block)
      : block_(block),
        marks_(Responses::packed_bytes(block.count, block.fleet.shape().response_bits)),
        ones_(marks_.size()),
        unstable_(marks_.size()) {}
  BlockCensus(const BlockCensus& other, tbb::split /*tag*/) : BlockCensus(other.block_) {}

  void operator()(const tbb::blocked_range<std::size_t>& boards) {
    for (std::size_t board = boards.begin(); board < boards.end(); ++board) {
      block_.fleet.read(board, block_.first, block_.count, Counts::kRead, readouts_);
      block_.boards[board].add(count_board());
      block_.progress.advance(block_.count);
    }
  }
  void join(BlockCensus& other) {
    ones_.add(other.ones_);
    unstable_.add(other.unstable_);
  }

  BitCounter& ones() { return ones_; }
  BitCounter& unstable() { return unstable_; }

 private:
  ReadoutCounts count_board() {
    const std::span<const Responses> rounds = readouts_.rounds;
    if (rounds.size() > 2) majority(rounds, reference_);
    ones_.add((rounds.size() > 2 ? reference_ : rounds.front()).bytes());

    ReadoutCounts counts{
        .outvoted = std::reduce(readouts_.outvoted.begin(), readouts_.outvoted.end(), 0UL),
        .counted_readouts = readouts_.outvoted.size()};
    for (const Responses& round : rounds) counts.ones += count_ones(round.bytes());
    if (rounds.size() == 1) return counts;

    std::ranges::fill(marks_, 0);
    for (const Responses& round : rounds.subspan(1)) {
      mark_differences(rounds.front().bytes().data(), round.bytes().data(), marks_.data(),
                       marks_.size());
    }
    unstable_.add(marks_);
    counts.unstable = count_ones(marks_);
    counts.round_distance = rounds.size() == 2 ? counts.unstable : distance_between_rounds(rounds);
    return counts;
  }

  Block block_;
  Readouts readouts_;
  Responses reference_;
  Bytes marks_;
  BitCounter ones_;
  BitCounter unstable_;
};

// What one thread has gathered from its blocks.
struct FleetCounts {
  explicit FleetCounts(std::size_t width) : ones(width), unstable(width) {}

  void add(BlockCensus& census, std::size_t boards) {
    board_distance += census.ones().disagreements(boards);
    contested += census.ones().nonzero_counts() - census.ones().counts_equal_to(boards);
    ones.add(census.ones());
    unstable.add(census.unstable());
  }

  __uint128_t board_distance = 0;
  std::uint64_t contested = 0;
  PositionCounter ones;
  PositionCounter unstable;
};

using ThreadCounts = tbb::enumerable_thread_specific<FleetCounts>;

Quality figures_across_boards(const FleetShape& shape, ThreadCounts& threads) {
  __uint128_t board_distance = 0;
  std::uint64_t contested = 0;
  std::vector<std::uint64_t> ones(shape.response_bits);
  std::vector<std::uint64_t> unstable(shape.response_bits);
  for (FleetCounts& counts : threads) {
    board_distance += counts.board_distance;
    contested += counts.contested;
    counts.ones.add_to(ones);
    counts.unstable.add_to(unstable);
  }

  const auto responses = static_cast<double>(shape.boards * shape.challenges);
  Quality quality{.bit_aliasing = shares_of(ones, responses)};
  if (shape.rounds > 1) {
    for (const double share : shares_of(unstable, responses)) {
      quality.bit_stability.push_back(1 - share);
    }
  }
  if (shape.boards > 1) {
    const auto bits = static_cast<double>(shape.challenges * shape.response_bits);
    quality.inter_distance =
        static_cast<double>(board_distance) / (bits * pairs_among(shape.boards));
    quality.unanimous_bits = (bits - contested) / bits;
  }
  return quality;
}

}  // namespace

Quality measure_quality(const Fleet& fleet, Progress& progress) {
  const FleetShape& shape = fleet.shape();
  progress.begin("Counting bits", shape.boards * shape.challenges);
  std::vector<ReadoutCounts> boards(shape.boards);
  ThreadCounts threads(shape.response_bits);
  tbb::parallel_for(std::size_t{0}, shape.challenges, shape.block_challenges, [&](auto first) {
    const std::size_t count = std::min(shape.block_challenges, shape.challenges - first);
    BlockCensus census({fleet, first, count, boards, progress});
    tbb::parallel_reduce(tbb::blocked_range<std::size_t>(0, shape.boards, kBoardsPerTask), census);
    threads.local().add(census, shape.boards);
  });

  Quality quality = figures_across_boards(shape, threads);
  ReadoutCounts all;
  for (const ReadoutCounts& board : boards) {
    quality.boards.push_back(board.figures(shape, 1));
    all.add(board);
  }
  quality.fleet = all.figures(shape, shape.boards);
  return quality;
}

}  // namespace pufstation::analysis
