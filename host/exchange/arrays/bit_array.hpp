#pragma once

#include "host/bits/bit_matrix.hpp"
#include "host/exchange/arrays/npy.hpp"
#include "host/exchange/read_options.hpp"

namespace pufstation::exchange {

// An array of 0/1, +1/-1 or bytes, as one string of bits in C order.
struct BitArray {
  Shape shape;  // of bits: packed bytes make the last axis eight times as long
  Bytes bits;
  Encoding encoding = Encoding::kBits;

  // Columns [first, first + width) of an array whose first axis is the rows.
  BitMatrix columns(std::size_t first, std::size_t width) const;
  std::size_t row_bits() const;
  // All its rows, which must have `width` bits, padding aside, unless that is 0.
  BitMatrix rows_of(std::size_t width, const ByteSource& source) const;
};

// `field` is "challenge" or "response", for messages. `all_ones` reads an array of only 1s.
BitArray read_bit_array(NpyReader& reader, std::string_view field, Encoding given,
                        Encoding all_ones, bool has_flags);

}  // namespace pufstation::exchange
