#include "sim/physics/hbn/tally.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace pufstation::sim::hbn {

Tally::Tally(std::size_t words, std::uint32_t votes)
    : votes_(votes), planes_(std::bit_width(votes)), first_(words), counts_(words * planes_) {}

void Tally::add(std::span<const std::uint64_t> evaluation) {
  cast_ = cast_ % votes_ + 1;
  if (cast_ == 1) {
    std::ranges::copy(evaluation, first_.begin());
    std::ranges::fill(counts_, 0);
  }
  const std::size_t planes = planes_;
  const std::size_t planes_in_use = std::bit_width(cast_);
  std::uint64_t* count = counts_.data();
  for (std::uint64_t carry : evaluation) {
    for (std::size_t plane = 0; plane < planes_in_use; ++plane) {
      carry &= std::exchange(count[plane], count[plane] ^ carry);
    }
    count += planes;
  }
}

std::uint32_t Tally::decide(std::size_t first_word, std::span<std::uint64_t> majority) const {
  std::int64_t outvoted = 0;
  for (std::size_t word = 0; word < majority.size(); ++word) {
    const std::span<const std::uint64_t> count(&counts_[(first_word + word) * planes_], planes_);
    // Compares each count with half the votes from the lowest digit up; equality keeps the start.
    std::uint64_t wins = votes_ % 2 == 0 ? first_[first_word + word] : 0;
    for (std::size_t plane = 0; plane < count.size(); ++plane) {
      wins = (votes_ / 2 >> plane & 1) != 0 ? wins & count[plane] : wins | count[plane];
    }
    outvoted += std::int64_t{votes_} * std::popcount(wins);
    for (std::size_t plane = 0; plane < count.size(); ++plane) {
      outvoted += (std::int64_t{1} << plane) *
                  (std::popcount(count[plane] & ~wins) - std::popcount(count[plane] & wins));
    }
    majority[word] = wins;
  }
  return static_cast<std::uint32_t>(outvoted);
}

}  // namespace pufstation::sim::hbn
