#pragma once

#include <string_view>

#include "host/analysis/bitflip/scorer.hpp"
#include "sim/study/flip_counting.hpp"

// Tables I to III of Stefani et al., from the random streams that their scripts use.
namespace pufstation::sim {

inline constexpr std::size_t kPaperBits = 64;

struct PaperFamily {
  std::string_view name;
  std::uint32_t largest_size;  // the XOR width, or the number of loops
  std::unique_ptr<ChainModel> (*instance)(std::uint32_t size, std::uint32_t number);
};

std::span<const PaperFamily> paper_families();

GroupedBases paper_challenges(std::size_t count);

struct PaperEntry {
  std::string_view family;
  std::uint32_t size;
  std::uint32_t instances;
  bitflip::Figure mean_i2o1;
  double a2o1;
};

// An entry for each family, size and column. A column is a number of instances; they ascend.
std::vector<PaperEntry> compute_tables(std::span<const PaperFamily> families,
                                       std::span<const std::uint32_t> columns,
                                       std::size_t base_challenges, Progress& progress);

}  // namespace pufstation::sim
