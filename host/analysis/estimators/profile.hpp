#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace pufstation::estimators {

// `symbols` different symbols, each with `weight` one bits, occur `count` times each.
struct Term {
  std::uint32_t count = 0;
  std::uint32_t symbols = 0;
  std::uint32_t weight = 0;

  bool operator==(const Term&) const = default;
};

// All that any estimator needs to know of a set of samples. Terms may come in any order, and
// several may share a count and weight.
using Profile = std::span<const Term>;

std::vector<Term> profile_of(std::vector<std::uint32_t> samples);

std::uint64_t distinct_symbols(Profile profile);
// The one bits in all samples.
std::uint64_t ones_in(Profile profile);

}  // namespace pufstation::estimators
