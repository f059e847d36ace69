#pragma once

#include <concepts>
#include <ranges>

#include "host/bits/bit_matrix.hpp"

namespace pufstation::store {

std::int64_t checksum_bytes(ByteSpan bytes, std::uint64_t seed);

// Of a row's values, in order: integers, text and blobs.
template <class... Values>
std::int64_t checksum_values(const Values&... values) {
  std::int64_t sum = 0;
  const auto add = [&]<class Value>(const Value& value) {
    if constexpr (std::integral<Value>) {
      const auto word = static_cast<std::uint64_t>(value);
      sum = checksum_bytes({reinterpret_cast<const std::uint8_t*>(&word), sizeof word}, sum);
    } else {
      static_assert(sizeof(std::ranges::range_value_t<Value>) == 1);
      sum =
          checksum_bytes({reinterpret_cast<const std::uint8_t*>(value.data()), value.size()}, sum);
    }
  };
  (add(values), ...);
  return sum;
}

}  // namespace pufstation::store
