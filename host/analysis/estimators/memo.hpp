#pragma once

#include <cstdint>
#include <vector>

#include "host/base/random.hpp"

namespace pufstation::estimators {

// Remembers costly values by key. The innermost loops ask it tens of times a column, and it may
// forget: so it is a flat table that is emptied, in constant time, where a map would rehash.
template <class Value>
class Memo {
 public:
  // `compute` may itself ask this memo.
  template <class Compute>
  Value get(std::uint64_t key, Compute compute) {
    if (const Slot& slot = find(key); slot.generation == generation_) return slot.value;
    const Value value = compute();
    if (++used_ > slots_.size() / 4) make_room();
    find(key) = {key, generation_, value};
    return value;
  }

  void forget() {
    ++generation_;
    used_ = 0;
  }

 private:
  static constexpr int kMostIndexBits = 18;

  struct Slot {
    std::uint64_t key = 0;
    std::uint32_t generation = 0;
    Value value{};
  };

  Slot& find(std::uint64_t key) {
    std::size_t index = (key * kGoldenGamma) >> (64 - index_bits_);
    while (slots_[index].generation == generation_ && slots_[index].key != key) {
      index = (index + 1) & (slots_.size() - 1);
    }
    return slots_[index];
  }

  void make_room() {
    if (index_bits_ < kMostIndexBits) slots_.resize(std::size_t{1} << (index_bits_ += 2));
    forget();
  }

  int index_bits_ = 10;
  std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{1} << index_bits_);
  std::uint32_t generation_ = 1;
  std::size_t used_ = 0;
};

}  // namespace pufstation::estimators
