#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pufstation {

using Bytes = std::vector<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;

constexpr std::size_t bytes_for(std::size_t bits) { return (bits + 7) / 8; }

// Bit 0 is position 1 of the manual: the highest bit of the first byte.
inline bool get_bit(ByteSpan bytes, std::size_t bit) {
  return ((bytes[bit / 8] >> (7 - bit % 8)) & 1) != 0;
}
inline void flip_bit(std::span<std::uint8_t> bytes, std::size_t bit) {
  bytes[bit / 8] ^= 0x80 >> (bit % 8);
}
inline void set_bit(std::span<std::uint8_t> bytes, std::size_t bit, bool value) {
  bytes[bit / 8] = (bytes[bit / 8] & ~(0x80 >> (bit % 8))) | (int{value} << (7 - bit % 8));
}

// Zeroes what follows the first `bits` bits in their last byte.
inline void clear_padding(std::span<std::uint8_t> bytes, std::size_t bits) {
  if (bits % 8 != 0) bytes[bits / 8] &= 0xFF00 >> (bits % 8);
}

// GCC 12's std::ranges::copy takes constant bytes one at a time.
inline void copy_bytes(ByteSpan from, std::span<std::uint8_t> to) {
  std::copy_n(from.data(), from.size(), to.data());
}
void copy_bits(ByteSpan from, std::size_t from_bit, std::span<std::uint8_t> to, std::size_t to_bit,
               std::size_t bits);
std::uint64_t count_ones(ByteSpan bytes);
std::uint64_t hamming_distance(ByteSpan first, ByteSpan second);
std::string to_bit_string(ByteSpan bytes, std::size_t bits);

// Rows of equal width, each padded with zeros to whole bytes, as numpy.packbits leaves them.
class BitMatrix {
 public:
  BitMatrix() = default;
  BitMatrix(std::size_t rows, std::size_t width)
      : rows_(rows), width_(width), bytes_(rows * bytes_for(width)) {}
  // From equally long strings of '0' and '1'.
  static BitMatrix from_strings(const std::vector<std::string>& rows);

  std::size_t rows() const { return rows_; }
  std::size_t width() const { return width_; }
  std::size_t row_bytes() const { return bytes_for(width_); }

  ByteSpan bytes() const { return bytes_; }
  std::span<std::uint8_t> bytes() { return bytes_; }
  ByteSpan bytes(std::size_t first, std::size_t count) const {
    return bytes().subspan(first * row_bytes(), count * row_bytes());
  }
  ByteSpan row(std::size_t index) const { return bytes(index, 1); }
  std::span<std::uint8_t> row(std::size_t index) {
    return bytes().subspan(index * row_bytes(), row_bytes());
  }
  bool bit(std::size_t index, std::size_t position) const { return get_bit(row(index), position); }

  void append(ByteSpan row);
  BitMatrix slice(std::size_t first, std::size_t count) const;

  bool operator==(const BitMatrix&) const = default;

 private:
  std::size_t rows_ = 0;
  std::size_t width_ = 0;
  Bytes bytes_;
};

}  // namespace pufstation
