#pragma once

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>

#include "host/base/progress.hpp"
#include "host/bits/fleet.hpp"

namespace pufstation::analysis {

constexpr std::uint64_t pairs_among(std::uint64_t count) { return count * (count - 1) / 2; }

// For each of `items` (boards, or pairs of them), the sum of count_block(item, first, count) over
// the blocks of the first `challenges` challenges. Blocks are counted in parallel.
template <class CountBlock>
std::vector<std::uint64_t> sum_over_blocks(std::size_t items, std::size_t challenges,
                                           std::size_t block, Progress& progress,
                                           CountBlock count_block) {
  std::vector<std::uint64_t> sums(items);
  const std::size_t blocks = (challenges + block - 1) / block;
  tbb::parallel_for(std::size_t{0}, items * blocks, [&](std::size_t task) {
    const std::size_t first = task % blocks * block;
    const std::size_t count = std::min(block, challenges - first);
    std::atomic_ref(sums[task / blocks]) += count_block(task / blocks, first, count);
    progress.advance(count);
  });
  return sums;
}

inline std::vector<double> shares_of(const std::vector<std::uint64_t>& counts, double whole) {
  std::vector<double> shares;
  shares.reserve(counts.size());
  for (const std::uint64_t count : counts) shares.push_back(static_cast<double>(count) / whole);
  return shares;
}

}  // namespace pufstation::analysis
