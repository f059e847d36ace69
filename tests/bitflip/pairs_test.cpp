// The pair search and the counting, against comparing every two challenges.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>

#include "host/analysis/bitflip/analysis.hpp"
#include "host/bits/challenges.hpp"

namespace pufstation::bitflip {
namespace {

using Kind = ChallengePlan::Kind;

BitMatrix in_order(const BitMatrix& rows, const std::vector<std::uint32_t>& order) {
  BitMatrix result(0, rows.width());
  for (const std::uint32_t row : order) result.append(rows.row(row));
  return result;
}

// A random walk that sometimes stays put or jumps back, over `active` of the positions.
BitMatrix tangled_challenges(Random& random, std::size_t count, std::size_t bits,
                             std::size_t active) {
  BitMatrix rows = make_challenges({.count = 1, .bits = bits, .seed = random.next()});
  std::vector<std::uint32_t> positions = all_rows(bits);
  random.shuffle(positions);
  while (rows.rows() < count) {
    const ByteSpan earlier = rows.row(random.below(rows.rows()));
    Bytes row(earlier.begin(), earlier.end());
    for (std::size_t flips = random.below(3); flips > 0; --flips) {
      flip_bit(row, positions[random.below(std::min(active, bits))]);
    }
    rows.append(row);
  }
  return rows;
}

std::vector<std::vector<Pair>> plain_pairs(const BitMatrix& rows) {
  std::map<std::string, std::uint32_t> first_row;
  for (std::uint32_t row = 0; row < rows.rows(); ++row) {
    first_row.emplace(to_bit_string(rows.row(row), rows.width()), row);
  }
  std::vector<std::vector<Pair>> pairs(rows.width());
  for (const auto& [text, row] : first_row) {
    for (std::size_t position = 0; position < text.size(); ++position) {
      if (text[position] == '1') continue;
      std::string flipped = text;
      flipped[position] = '1';
      if (first_row.contains(flipped)) pairs[position].push_back({row, first_row[flipped]});
    }
  }
  return pairs;
}

Readouts random_readouts(Random& random, std::size_t count, std::size_t width, std::size_t rounds) {
  Readouts readouts;
  readouts.reshape(rounds, count, width);
  for (Responses& round : readouts.rounds) {
    for (std::size_t at = 0; at < count * width; ++at) {
      round.set(at / width, at % width, random.below(2) == 0);
    }
  }
  return readouts;
}

RC_GTEST_PROP(Pairs, EveryBoardAndOutputBitIsCountedOverEveryPair, ()) {
  Random random(*rc::gen::arbitrary<std::uint64_t>());
  const std::size_t bits = *rc::gen::element(1, 2, 7, 9, 37, 64, 65, 130);
  const std::size_t width = *rc::gen::element(1, 1, 1, 5, 64, 70);
  const std::size_t boards = width == 1 ? *rc::gen::element(1, 3, 67) : 2;
  const BitMatrix rows =
      tangled_challenges(random, 1 + random.below(300), bits, *rc::gen::element(3, 8, 200));
  std::vector<Readouts> readouts(boards);
  const std::size_t rounds = 1 + random.below(3);
  for (Readouts& board : readouts) board = random_readouts(random, rows.rows(), width, rounds);
  const MemoryFleet fleet(rows, readouts);

  Progress progress;
  const Analysis analysis =
      analyze(fleet, index_pairs(ChallengeWords(fleet), progress), std::nullopt, progress);
  const std::vector<std::vector<Pair>> pairs = plain_pairs(rows);
  double last_bit_i2o1 = 0;
  for (std::size_t board = 0; board < boards; ++board) {
    Responses reference;
    majority(readouts[board].rounds, reference);
    for (std::size_t position = 0; position < bits; ++position) {
      std::vector<double> changes(width);
      for (const auto [first, second] : pairs[position]) {
        for (std::size_t bit = 0; bit < width; ++bit) {
          changes[bit] += reference.bit(first, bit) != reference.bit(second, bit);
        }
      }
      const auto count = static_cast<double>(pairs[position].size());
      const double found = analysis.scores.boards[board].flip_probability[position];
      RC_ASSERT(analysis.scores.positions[position].pairs == pairs[position].size());
      const double expected = std::reduce(changes.begin(), changes.end()) / (count * width);
      RC_ASSERT(found == expected || (count == 0 && std::isnan(found)));
      last_bit_i2o1 += std::abs(changes.back() / count - 0.5) / double(bits * boards);
    }
  }
  RC_ASSERT(std::isnan(analysis.scores.mean_i2o1.value) == std::isnan(last_bit_i2o1));
  if (width > 1 && !std::isnan(last_bit_i2o1)) {
    RC_ASSERT(std::abs(analysis.output_bits.back().mean_i2o1 - last_bit_i2o1) < 1e-12);
  }
}

FlipCounts pair_counts(const BitMatrix& rows) {
  Progress progress;
  return index_pairs(ChallengeWords(rows), progress).single.sizes();
}

TEST(Pairs, AWholeCubeHasEveryEdgeOnceSpreadOverTheGroups) {
  const FlipCounts counts =
      pair_counts(make_challenges({.kind = Kind::kCounter, .count = 1 << 17, .bits = 17}));
  for (std::size_t position = 0; position < 17; ++position) {
    EXPECT_EQ(counts.total(position), 1 << 16);
    EXPECT_GT(std::ranges::min(counts.groups(position)), 3500);
  }
}

TEST(Pairs, GroupsDoNotDependOnTheOrderAndKeepAFlipSetTogether) {
  const ChallengePlan plan{.kind = Kind::kFlip, .count = 2000, .bits = 64, .seed = 3};
  const BitMatrix rows = make_challenges(plan);
  std::vector<std::uint32_t> order = all_rows(rows.rows());
  Random(1).shuffle(order);
  const FlipCounts counts = pair_counts(rows);
  EXPECT_EQ(counts, pair_counts(in_order(rows, order)));
  const auto groups = group_bases(make_challenges({.count = 2000, .bits = 64, .seed = 3}));
  for (std::size_t cell = 0; cell < counts.cells.size(); ++cell) {
    ASSERT_EQ(counts.cells[cell], groups[cell % kGroups].rows());
  }
}

TEST(Pairs, CrowdedBasesAreThoseWithinThreeBitsOfAnother) {
  for (const std::size_t count : {127, 600}) {
    const BitMatrix bases = make_challenges({.count = count, .bits = 20, .seed = 2});
    Progress progress;
    const std::vector<bool> crowded = find_crowded(bases, progress);
    EXPECT_GT(std::ranges::count(crowded, true), 10);
    for (std::size_t row = 0; row < bases.rows(); ++row) {
      const auto is_near = [&](std::size_t other) {
        return other != row && hamming_distance(bases.row(row), bases.row(other)) <= 3;
      };
      EXPECT_EQ(crowded[row], std::ranges::any_of(all_rows(bases.rows()), is_near));
    }
  }
}

}  // namespace
}  // namespace pufstation::bitflip
