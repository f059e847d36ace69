#pragma once

#include <optional>

#include "host/bits/responses.hpp"

namespace pufstation::chips {

// Looks for the place where a chip's responses begin again. A period that fits a run only once or
// twice raises no line in its spectrum.
class RestartSearch {
 public:
  explicit RestartSearch(std::size_t response_bits);

  // Keeps the first Signals::kMostChallenges.
  void append(const Responses& responses);
  // The first number of challenges after which the opening responses recur, far more closely than
  // elsewhere. Unrelated responses give one with at most that chance.
  std::optional<std::size_t> find(double chance) const;

 private:
  std::size_t distance_at(std::size_t lag, std::size_t words) const;

  std::size_t taken_bits_;  // of each response
  std::size_t step_;        // responses that fill a word
  // For each response, the last 64 bits up to and including it.
  std::vector<std::uint64_t> words_;
};

}  // namespace pufstation::chips
