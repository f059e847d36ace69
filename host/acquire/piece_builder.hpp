#pragma once

#include "host/acquire/order.hpp"
#include "host/bits/readout_table.hpp"

namespace pufstation::acquire {

// Sorts readouts from the order of the wire into that of the store.
class PieceBuilder {
 public:
  PieceBuilder(const Stretch& stretch, const ReadoutLayout& layout, std::size_t response_bits);

  void append(ByteSpan table, std::uint32_t unsettled);
  const Stretch& held() const { return piece_.stretch; }
  // Hands over what it holds; the next piece starts where that ends.
  Piece take();

 private:
  ReadoutLayout layout_;
  std::size_t response_bits_;
  Piece piece_;
};

}  // namespace pufstation::acquire
