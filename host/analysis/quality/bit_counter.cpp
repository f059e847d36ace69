#include "host/analysis/quality/bit_counter.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace pufstation::analysis {
namespace {

constexpr std::size_t kChunkWords = 4;  // a fixed inner trip count, which compilers vectorise

void add_three(std::uint64_t* __restrict sum, const std::uint64_t* __restrict waiting,
               std::uint64_t* __restrict carry, std::size_t chunks) {
  for (std::size_t word = 0; word < chunks * kChunkWords; ++word) {
    const std::uint64_t odd = sum[word] ^ waiting[word];
    const std::uint64_t incoming = carry[word];
    carry[word] = (sum[word] & waiting[word]) | (odd & incoming);
    sum[word] = odd ^ incoming;
  }
}

std::uint64_t ones_in_both(std::span<const std::uint64_t> one,
                           std::span<const std::uint64_t> other) {
  std::uint64_t ones = 0;
  for (std::size_t word = 0; word < one.size(); ++word) {
    ones += std::popcount(one[word] & other[word]);
  }
  return ones;
}

}  // namespace

BitCounter::BitCounter(std::size_t bytes) : carry_((bytes / (8 * kChunkWords) + 1) * kChunkWords) {}

void BitCounter::add(ByteSpan bits, std::size_t digit) {
  const std::span all(reinterpret_cast<std::uint8_t*>(carry_.data()), 8 * carry_.size());
  copy_bytes(bits, all);
  std::ranges::fill(all.subspan(bits.size()), std::uint8_t{0});
  carry_into(digit);
}

void BitCounter::add(BitCounter& other) {
  const std::vector<ByteSpan> theirs = other.digits();
  for (std::size_t digit = 0; digit < theirs.size(); ++digit) add(theirs[digit], digit);
}

void BitCounter::carry_into(std::size_t digit) {
  for (;; ++digit) {
    while (digits_.size() <= digit) digits_.push_back({Words(carry_.size()), Words(carry_.size())});
    Digit& place = digits_[digit];
    place.has_waiting = !place.has_waiting;
    if (place.has_waiting) {
      place.waiting.swap(carry_);
      return;
    }
    add_three(place.sum.data(), place.waiting.data(), carry_.data(), carry_.size() / kChunkWords);
  }
}

void BitCounter::settle() {
  const auto is_zero = [](const Words& words) {
    return std::ranges::all_of(words, [](std::uint64_t word) { return word == 0; });
  };
  for (std::size_t digit = 0; digit < digits_.size(); ++digit) {
    Digit& place = digits_[digit];
    if (place.has_waiting && is_zero(place.waiting)) place.has_waiting = false;
    if (place.has_waiting) add({}, digit);
  }
  while (!digits_.empty() && is_zero(digits_.back().sum)) digits_.pop_back();
}

std::vector<ByteSpan> BitCounter::digits() {
  settle();
  std::vector<ByteSpan> planes;
  planes.reserve(digits_.size());
  for (const Digit& place : digits_) {
    planes.emplace_back(reinterpret_cast<const std::uint8_t*>(place.sum.data()),
                        8 * place.sum.size());
  }
  return planes;
}

std::uint64_t BitCounter::disagreements(std::uint64_t voters) {
  settle();
  std::uint64_t total = 0;
  std::uint64_t squares = 0;
  for (std::size_t high = 0; high < digits_.size(); ++high) {
    const std::uint64_t ones = ones_in_both(digits_[high].sum, digits_[high].sum);
    total += ones << high;
    squares += ones << (2 * high);
    for (std::size_t low = 0; low < high; ++low) {
      squares += ones_in_both(digits_[high].sum, digits_[low].sum) << (high + low + 1);
    }
  }
  return voters * total - squares;
}

std::uint64_t BitCounter::counts_equal_to(std::uint64_t wanted) {
  settle();
  if (wanted >> digits_.size() != 0) return 0;
  std::uint64_t found = 0;
  for (std::size_t word = 0; word < carry_.size(); ++word) {
    std::uint64_t equal = ~std::uint64_t{0};
    for (std::size_t digit = 0; digit < digits_.size(); ++digit) {
      equal &= digits_[digit].sum[word] ^ ((wanted >> digit & 1) - 1);
    }
    found += std::popcount(equal);
  }
  return found;
}

std::uint64_t BitCounter::nonzero_counts() { return 64 * carry_.size() - counts_equal_to(0); }

}  // namespace pufstation::analysis
