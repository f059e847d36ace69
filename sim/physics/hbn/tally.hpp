#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace pufstation::sim::hbn {

// The bitwise majority of evaluations, counted 64 bits at a time: binary digit d of every bit's
// count lies in plane d.
class Tally {
 public:
  Tally(std::size_t words, std::uint32_t votes);

  // After `votes` evaluations the tally is complete, and the next one starts it afresh.
  void add(std::span<const std::uint64_t> evaluation);
  bool complete() const { return cast_ == votes_; }

  // Writes the majority of the words from `first_word` on (a tie goes to the first evaluation),
  // and returns how many evaluated bits lost.
  std::uint32_t decide(std::size_t first_word, std::span<std::uint64_t> majority) const;

 private:
  std::uint32_t votes_;
  std::uint32_t cast_ = 0;
  std::size_t planes_;
  std::vector<std::uint64_t> first_;
  std::vector<std::uint64_t> counts_;  // [word][plane]
};

}  // namespace pufstation::sim::hbn
