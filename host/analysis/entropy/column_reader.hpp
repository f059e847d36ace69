#pragma once

#include "host/analysis/entropy/bit_columns.hpp"
#include "host/analysis/entropy/symbol_counter.hpp"

namespace pufstation::entropy {

// Estimates columns of one size from their planes, once for each of some windows of
// boards. One thread uses it.
class ColumnReader {
 public:
  // `setup.samples` is ignored.
  ColumnReader(estimators::Setup setup, std::size_t boards, std::span<const Window> windows);

  void add(const BitColumns& columns, std::span<const BitColumns::Plane> planes);
  // One tally for each window.
  std::vector<estimators::Tally> finish();

 private:
  struct View {
    Window window;
    BitColumns::Mask mask;
    SymbolCounter counter;
  };

  template <std::size_t kBits>
  void count_by_splitting(std::span<const BitColumns::Plane> planes);
  void count_waiting();

  std::size_t boards_;
  std::vector<View> views_;
  bool wraps_ = false;
  // Each column's symbols stand twice in a row if a window goes past the last board.
  std::array<std::vector<std::uint16_t>, SymbolCounter::kAbreast> symbols_;
  std::size_t waiting_ = 0;
};

}  // namespace pufstation::entropy
