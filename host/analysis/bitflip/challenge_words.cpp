#include "host/analysis/bitflip/challenge_words.hpp"

#include <hwy/contrib/sort/vqsort.h>
#include <tbb/parallel_for.h>

#include <numeric>

#include "host/bits/bit_slices.hpp"

namespace pufstation::bitflip {
namespace {

constexpr std::size_t kRowsPerTask = std::size_t{1} << 16;

// Each key is half a hash above a row number. Visits the runs that start in [first, end).
void visit_runs(std::span<const std::uint64_t> keys, std::size_t first, std::size_t end,
                const ChallengeWords::Visitor& visit) {
  const auto continues_run = [&](std::size_t at) {
    return at != 0 && at < keys.size() && (keys[at] ^ keys[at - 1]) >> 32 == 0;
  };
  while (first < end && continues_run(first)) ++first;
  std::vector<std::uint32_t> bucket;
  while (first < end) {
    std::size_t after = first + 1;
    while (continues_run(after)) ++after;
    if (after - first > 1) {
      bucket.assign(keys.begin() + first, keys.begin() + after);
      visit(bucket);
    }
    first = after;
  }
}

}  // namespace

ChallengeWords::ChallengeWords(std::size_t rows, std::size_t bits)
    : bits_(bits), row_words_((bits + 63) / 64), words_(rows * row_words_) {}

ChallengeWords::ChallengeWords(const BitMatrix& challenges)
    : ChallengeWords(challenges.rows(), challenges.width()) {
  copy_in(challenges, 0);
}

ChallengeWords::ChallengeWords(const Fleet& fleet)
    : ChallengeWords(fleet.shape().challenges, fleet.shape().challenge_bits) {
  const std::size_t step = fleet.shape().block_challenges;
  tbb::parallel_for(std::size_t{0}, rows(), step, [&](std::size_t first) {
    copy_in(fleet.challenges(first, std::min(step, rows() - first)), first);
  });
}

void ChallengeWords::copy_in(const BitMatrix& challenges, std::size_t first_row) {
  std::uint64_t* word = words_.data() + first_row * row_words_;
  for (std::size_t index = 0; index < challenges.rows(); ++index) {
    for (std::size_t at = 0; at < row_words_; ++at) {
      *word++ = __builtin_bswap64(load_slice(challenges.row(index), 8 * at));
    }
  }
}

void ChallengeWords::each_bucket(std::span<const std::uint32_t> rows, const PositionMask& ignored,
                                 const Visitor& visit) const {
  thread_local const hwy::Sorter sort;
  std::vector<std::uint64_t> keys(rows.size());
  for (std::size_t at = 0; at < rows.size(); ++at) {
    keys[at] = hash(rows[at], ignored) << 32 | rows[at];
  }
  sort(keys.data(), keys.size(), hwy::SortAscending());
  if (keys.size() <= kRowsPerTask) return visit_runs(keys, 0, keys.size(), visit);
  tbb::parallel_for(std::size_t{0}, keys.size(), kRowsPerTask, [&](std::size_t first) {
    visit_runs(keys, first, std::min(keys.size(), first + kRowsPerTask), visit);
  });
}

std::vector<std::uint32_t> all_rows(std::size_t count) {
  std::vector<std::uint32_t> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

}  // namespace pufstation::bitflip
