#pragma once

#include <cstddef>
#include <cstdint>

namespace pufstation::entropy {

inline constexpr std::uint32_t kMostSymbolBits = 16;
inline constexpr std::size_t kMostBoards = 65'535;  // symbols are counted in 16 bits

// A symbol joins `width` bit positions of `order` consecutive responses: the paper's N_b and k.
// One symbol across the boards is a column.
struct Symbols {
  std::uint32_t order = 1;
  std::uint32_t width = 1;

  std::uint32_t bits() const { return order * width; }
  // Positions left over form one narrower symbol, of this many bits.
  std::uint32_t narrow_bits(std::size_t response_bits) const {
    return order * static_cast<std::uint32_t>(response_bits % width);
  }
  // Eq. 19, from the mean estimates for a whole and a narrow symbol.
  double per_response(std::size_t response_bits, double whole, double narrow) const {
    const std::size_t whole_symbols = response_bits / width;
    return (static_cast<double>(whole_symbols) * whole + narrow) / order;
  }
};

// Consecutive boards, going on with the first after the last.
struct Window {
  std::size_t first = 0;
  std::size_t count = 0;
};

}  // namespace pufstation::entropy
