#include "host/bits/bit_matrix.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace pufstation {
namespace {

std::uint64_t word_at(ByteSpan bytes, std::size_t at) {
  std::uint64_t word = 0;
  std::memcpy(&word, &bytes[at], sizeof word);
  return word;
}

}  // namespace

void copy_bits(ByteSpan from, std::size_t from_bit, std::span<std::uint8_t> to, std::size_t to_bit,
               std::size_t bits) {
  const auto copy_one = [&] {
    set_bit(to, to_bit++, get_bit(from, from_bit++));
    --bits;
  };
  while (bits > 0 && to_bit % 8 != 0) copy_one();
  const std::size_t whole = bits / 8;
  const std::uint8_t* source = from.data() + from_bit / 8;
  std::uint8_t* target = to.data() + to_bit / 8;
  if (const std::size_t shift = from_bit % 8; shift == 0) {
    std::copy_n(source, whole, target);
  } else {
    for (std::size_t at = 0; at < whole; ++at) {
      target[at] = (source[at] << shift) | (source[at + 1] >> (8 - shift));
    }
  }
  from_bit += 8 * whole;
  to_bit += 8 * whole;
  bits %= 8;
  while (bits > 0) copy_one();
}

std::uint64_t count_ones(ByteSpan bytes) {
  std::uint64_t ones = 0;
  std::size_t at = 0;
  for (; at + 8 <= bytes.size(); at += 8) ones += std::popcount(word_at(bytes, at));
  for (; at < bytes.size(); ++at) ones += std::popcount(bytes[at]);
  return ones;
}

std::uint64_t hamming_distance(ByteSpan first, ByteSpan second) {
  std::uint64_t distance = 0;
  std::size_t at = 0;
  for (; at + 8 <= first.size(); at += 8) {
    distance += std::popcount(word_at(first, at) ^ word_at(second, at));
  }
  for (; at < first.size(); ++at) distance += std::popcount<std::uint8_t>(first[at] ^ second[at]);
  return distance;
}

std::string to_bit_string(ByteSpan bytes, std::size_t bits) {
  std::string text(bits, '0');
  for (std::size_t bit = 0; bit < bits; ++bit) text[bit] = get_bit(bytes, bit) ? '1' : '0';
  return text;
}

BitMatrix BitMatrix::from_strings(const std::vector<std::string>& rows) {
  BitMatrix matrix(rows.size(), rows.empty() ? 0 : rows.front().size());
  for (std::size_t index = 0; index < rows.size(); ++index) {
    for (std::size_t bit = 0; bit < matrix.width(); ++bit) {
      set_bit(matrix.row(index), bit, rows[index].at(bit) == '1');
    }
  }
  return matrix;
}

void BitMatrix::append(ByteSpan row) {
  bytes_.insert(bytes_.end(), row.begin(), row.end());
  ++rows_;
}

BitMatrix BitMatrix::slice(std::size_t first, std::size_t count) const {
  BitMatrix part(count, width_);
  copy_bytes(bytes(first, count), part.bytes_);
  return part;
}

}  // namespace pufstation
