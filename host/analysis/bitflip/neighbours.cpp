#include "host/analysis/bitflip/neighbours.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for_each.h>

#include "host/base/error.hpp"
#include "host/bits/random_challenges.hpp"

namespace pufstation::bitflip {
namespace {

using Rows = std::span<const std::uint32_t>;

std::vector<std::uint32_t> first_of_each(const ChallengeWords& challenges) {
  std::vector<std::uint32_t> rows = all_rows(challenges.rows());
  std::vector<std::uint8_t> is_repeat(rows.size());
  challenges.each_bucket(rows, {}, [&](Rows alike) {
    std::vector<std::uint32_t> distinct;
    for (const std::uint32_t row : alike) {
      const auto same = [&](std::uint32_t other) { return challenges.distance(row, other) == 0; };
      is_repeat[row] = std::ranges::any_of(distinct, same);
      if (!is_repeat[row]) distinct.push_back(row);
    }
  });
  std::erase_if(rows, [&](std::uint32_t row) { return is_repeat[row]; });
  return rows;
}

// Neighbours that differ in one half of the positions agree on the other half. So the search
// halves the positions, and looks further only among rows that agree outside a half.
class Search {
 public:
  Search(const ChallengeWords& challenges, Progress& progress)
      : challenges_(challenges), progress_(progress) {}

  void split(Rows rows, const PositionMask& positions, bool is_whole_run = false) {
    tbb::parallel_for_each(varying_halves(rows, positions), [&](const PositionMask& half) {
      challenges_.each_bucket(rows, half, [&](Rows bucket) {
        within(bucket, half);
        if (is_whole_run) progress_.advance(bucket.size());
      });
    });
  }

  std::vector<std::vector<Pair>> take() {
    std::vector<std::vector<Pair>> all;
    for (Found& found : found_) std::ranges::move(found, std::back_inserter(all));
    return all;
  }

 private:
  using Found = std::vector<std::vector<Pair>>;
  static constexpr std::size_t kPairsPerList = std::size_t{1} << 14;
  static constexpr std::size_t kComparisonsPerRow = 8;

  // Neighbours have weights of opposite parity. That sets a base apart from all of its flips.
  void within(Rows rows, const PositionMask& positions) {
    thread_local std::array<std::vector<std::uint32_t>, 2> by_parity;
    auto& [even, odd] = by_parity;
    even.clear();
    odd.clear();
    for (const std::uint32_t row : rows) {
      std::uint64_t folded = 0;
      for (const std::uint64_t word : challenges_.row(row)) folded ^= word;
      by_parity[std::popcount(folded) % 2].push_back(row);
    }
    if (even.size() * odd.size() > kComparisonsPerRow * rows.size()) return split(rows, positions);
    Found& found = found_.local();
    for (const std::uint32_t one : even) {
      for (const std::uint32_t other : odd) {
        if (challenges_.distance(one, other) == 1 &&
            holds(positions, challenges_.first_difference(one, other))) {
          keep({std::min(one, other), std::max(one, other)}, found);
        }
      }
    }
  }

  void keep(Pair pair, Found& found) {
    if (found.empty() || found.back().size() == kPairsPerList) {
      if (++lists_ > kMostPairs / kPairsPerList) {
        throw BadInput("over {} pairs of challenges are one bit apart; take fewer challenges",
                       kMostPairs);
      }
      progress_.advance(0);
      found.emplace_back().reserve(kPairsPerList);
    }
    found.back().push_back(pair);
  }

  // Those of `positions` in which the rows are not all alike, in at most two even shares.
  std::vector<PositionMask> varying_halves(Rows rows, const PositionMask& positions) const {
    PositionMask varying(positions.size());
    for (const std::uint32_t row : rows) {
      for (std::size_t at = 0; at < varying.size(); ++at) {
        varying[at] |= (challenges_.row(row)[at] ^ challenges_.row(rows[0])[at]) & positions[at];
      }
    }
    std::vector<PositionMask> halves;
    std::size_t dealt = 0;
    for (std::size_t at = 0; at < varying.size(); ++at) {
      for (std::uint64_t left = varying[at]; left != 0; left &= left - 1, ++dealt) {
        if (dealt < 2) halves.emplace_back(varying.size());
        halves[dealt % 2][at] |= left & -left;
      }
    }
    return halves;
  }

  const ChallengeWords& challenges_;
  Progress& progress_;
  tbb::enumerable_thread_specific<Found> found_;
  std::atomic<std::size_t> lists_ = 0;
};

// Flips of bases this many bits apart can be neighbours.
constexpr int kTouching = 3;

// Any kTouching positions lie within one of these masks, each made of that many parts of the
// challenge. More parts make more masks, but leave fewer rows that agree outside one by chance.
std::vector<PositionMask> masks_covering_differences(const ChallengeWords& rows) {
  const std::size_t parts = std::bit_width(rows.rows()) > rows.bits() / 4 + 2 ? 5 : 4;
  std::vector<PositionMask> masks;
  for (unsigned chosen = 0; chosen < 1U << parts; ++chosen) {
    if (std::popcount(chosen) != kTouching) continue;
    PositionMask& mask = masks.emplace_back(rows.row_words());
    for (std::size_t at = 0; at < rows.bits(); ++at) {
      if (((chosen >> (at % parts)) & 1) != 0) include(mask, at);
    }
  }
  return masks;
}

}  // namespace

Neighbours find_neighbours(const ChallengeWords& challenges, Progress& progress) {
  progress.begin("finding pairs", 2 * challenges.rows());
  const std::vector<std::uint32_t> rows = first_of_each(challenges);
  Search search(challenges, progress);
  search.split(rows, PositionMask(challenges.row_words(), ~0ULL), true);
  return {search.take(), challenges.rows() - rows.size()};
}

std::vector<bool> find_crowded(const BitMatrix& bases, Progress& progress) {
  const bool most_are = chance_closer_than(bases.width(), kTouching + 1) * bases.rows() > 1;
  std::vector<std::uint8_t> crowded(bases.rows(), most_are);
  if (most_are) return {crowded.begin(), crowded.end()};
  const ChallengeWords words(bases);
  const std::vector<PositionMask> masks = masks_covering_differences(words);
  progress.begin("comparing bases", masks.size() * bases.rows());
  for (const PositionMask& ignored : masks) {
    words.each_bucket(all_rows(bases.rows()), ignored, [&](Rows alike) {
      for (std::size_t at = 0; at < alike.size(); ++at) {
        for (const std::uint32_t other : alike.first(at)) {
          if (words.distance(alike[at], other) <= kTouching)
            crowded[alike[at]] = crowded[other] = 1;
        }
      }
    });
    progress.advance(bases.rows());
  }
  return {crowded.begin(), crowded.end()};
}

}  // namespace pufstation::bitflip
