#pragma once

#include "host/bits/bit_matrix.hpp"
#include "host/exchange/read_options.hpp"
#include "host/exchange/text/cells.hpp"

namespace pufstation::exchange {

// Turns the cells that spell one challenge or response into packed bits.
class BitDecoder {
 public:
  // How many bits the cells hold, or 0 if they are not in this encoding. Numbers, which have no
  // width of their own, are given `number_bits`.
  std::size_t decode(Encoding encoding, Cells cells, std::size_t number_bits = 0);
  // The last result, padded with zeros to whole bytes.
  ByteSpan bytes() const { return {bytes_.data(), used_}; }

 private:
  Bytes bytes_;
  std::size_t used_ = 0;
};

// The parts of a value, between its cells, blanks, colons and quotes.
std::vector<std::string_view> words_in(Cells cells);

// Whether `cell` is bits in any encoding that can be detected.
bool looks_like_bits(std::string_view cell);
// "0", "1", "-1", "1.0", "true", ...
bool is_single_bit(std::string_view cell);

}  // namespace pufstation::exchange
