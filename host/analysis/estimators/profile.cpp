#include "host/analysis/estimators/profile.hpp"

#include <algorithm>
#include <bit>
#include <boost/sort/spreadsort/integer_sort.hpp>
#include <map>

namespace pufstation::estimators {

std::vector<Term> profile_of(std::vector<std::uint32_t> samples) {
  boost::sort::spreadsort::integer_sort(samples.begin(), samples.end());
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> symbols;
  for (auto run = samples.begin(); run != samples.end();) {
    const auto end = std::find_if(run, samples.end(), [&](auto sample) { return sample != *run; });
    ++symbols[{end - run, std::popcount(*run)}];
    run = end;
  }
  std::vector<Term> profile;
  profile.reserve(symbols.size());
  for (const auto& [kind, number] : symbols) {
    profile.push_back({.count = kind.first, .symbols = number, .weight = kind.second});
  }
  return profile;
}

std::uint64_t distinct_symbols(Profile profile) {
  std::uint64_t distinct = 0;
  for (const Term& term : profile) distinct += term.symbols;
  return distinct;
}

std::uint64_t ones_in(Profile profile) {
  std::uint64_t ones = 0;
  for (const Term& term : profile) ones += std::uint64_t{term.count} * term.symbols * term.weight;
  return ones;
}

}  // namespace pufstation::estimators
