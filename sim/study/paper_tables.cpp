#include "sim/study/paper_tables.hpp"

#include <fmt/core.h>

#include <random>

#include "sim/physics/delay/feed_forward.hpp"
#include "sim/physics/delay/linear_chains.hpp"
#include "sim/study/numpy_random.hpp"

namespace pufstation::sim {
namespace {

constexpr std::size_t kInstancesAtOnce = 1024;

// The draws are every chain's first weight, then each chain's other weights, then the biases.
std::unique_ptr<ChainModel> xor_arbiter(std::uint32_t chains, std::uint32_t number) {
  const std::vector<double> draws =
      numpy_normals(fmt::format("xor arbiter puf {} weights", number), chains * (kPaperBits + 1));
  WeightRows rows;
  for (std::size_t chain = 0; chain < chains; ++chain) {
    const double* middle = &draws[chains + chain * (kPaperBits - 1)];
    std::vector<double>& row = rows.emplace_back(1, draws[chain] / 2);
    row.insert(row.end(), middle, middle + kPaperBits - 1);
    row.push_back(draws[chains * kPaperBits + chain] / 2);
  }
  return std::make_unique<LinearChains>(Terms::kParities, rows);
}

std::unique_ptr<ChainModel> feed_forward(std::uint32_t loops, std::uint32_t number) {
  FeedForwardChain chain(
      numpy_normals(fmt::format("FeedForwardArbiterPUF {} weights", number), kPaperBits + loops),
      evenly_placed_loops(kPaperBits, loops));
  return std::make_unique<FeedForwardChains>(std::vector{std::move(chain)});
}

std::unique_ptr<ChainModel> xor_bistable_ring(std::uint32_t rings, std::uint32_t number) {
  const std::vector<double> draws =
      numpy_normals(1000 * (rings - 1) + number, rings * (kPaperBits + 1));
  WeightRows rows;
  for (auto row = draws.begin(); row != draws.end(); row += kPaperBits + 1) {
    rows.emplace_back(row, row + kPaperBits + 1);
  }
  return std::make_unique<LinearChains>(Terms::kSigns, rows);
}

void compute_row(const PaperFamily& family, std::uint32_t size,
                 std::span<const std::uint32_t> columns, const GroupedBases& bases,
                 std::vector<PaperEntry>& entries, Progress& progress) {
  const DrawModel draw = [&](std::size_t number) { return family.instance(size, number); };
  bitflip::Scorer scorer(count_pairs(bases));
  std::size_t done = 0;
  for (const std::uint32_t instances : columns) {
    while (done < instances) {
      const std::size_t count = std::min(kInstancesAtOnce, instances - done);
      for (const auto& flips : count_flips(draw, done, count, bases, size, progress)) {
        scorer.add(flips);
      }
      done += count;
    }
    const bitflip::Scores scores = scorer.scores();
    entries.push_back({family.name, size, instances, scores.mean_i2o1, scores.a2o1.value});
  }
}

}  // namespace

std::span<const PaperFamily> paper_families() {
  static constexpr PaperFamily kFamilies[] = {{"xor_arbiter", 20, xor_arbiter},
                                              {"ff_arbiter", 10, feed_forward},
                                              {"xor_bistable_ring", 20, xor_bistable_ring}};
  return kFamilies;
}

// Each byte of the generator gives a bit: an odd byte is the sign +1, and so the bit 0.
GroupedBases paper_challenges(std::size_t count) {
  std::mt19937 generator(1);
  GroupedBases groups;
  for (std::size_t group = 0; group < bitflip::kGroups; ++group) {
    BitMatrix& bases = groups.emplace_back(
        (group + 1) * count / bitflip::kGroups - group * count / bitflip::kGroups, kPaperBits);
    for (std::uint8_t& packed : bases.bytes()) {
      for (int half = 0; half < 2; ++half) {
        const std::uint32_t bytes = ~generator();
        for (int byte = 0; byte < 4; ++byte) packed = packed << 1 | ((bytes >> (8 * byte)) & 1);
      }
    }
  }
  return groups;
}

std::vector<PaperEntry> compute_tables(std::span<const PaperFamily> families,
                                       std::span<const std::uint32_t> columns,
                                       std::size_t base_challenges, Progress& progress) {
  std::uint64_t sizes = 0;
  for (const PaperFamily& family : families) {
    sizes += family.largest_size * (family.largest_size + 1) / 2;
  }
  progress.begin("flip sets evaluated, by chain or loop", sizes * columns.back() * base_challenges);
  const GroupedBases bases = paper_challenges(base_challenges);
  std::vector<PaperEntry> entries;
  for (const PaperFamily& family : families) {
    for (std::uint32_t size = 1; size <= family.largest_size; ++size) {
      compute_row(family, size, columns, bases, entries, progress);
    }
  }
  return entries;
}

}  // namespace pufstation::sim
