#include "host/analysis/entropy/column_reader.hpp"

#include <bit>

namespace pufstation::entropy {
namespace {

// Splits a set of 64 boards by each plane in turn, and counts the parts.
template <std::size_t kBits>
[[gnu::always_inline]] inline void split(std::uint64_t boards, const std::uint64_t* planes,
                                         std::uint32_t* counts) {
  if constexpr (kBits == 0) {
    *counts += std::popcount(boards);
  } else {
    const std::uint64_t ones = boards & *planes;
    split<kBits - 1>(boards ^ ones, planes + 1, counts);
    split<kBits - 1>(ones, planes + 1, counts + (1 << (kBits - 1)));
  }
}

}  // namespace

ColumnReader::ColumnReader(estimators::Setup setup, std::size_t boards,
                           std::span<const Window> windows)
    : boards_(boards) {
  for (const Window& window : windows) {
    setup.samples = window.count;
    views_.push_back({window, BitColumns::mask_of(window, boards), SymbolCounter(setup)});
    wraps_ |= window.first + window.count > boards;
  }
  symbols_.fill(std::vector<std::uint16_t>(2 * boards + BitColumns::kWordBits));
}

// A short symbol has fewer values than a word has boards, so it is cheaper to count by value.
template <std::size_t kBits>
void ColumnReader::count_by_splitting(std::span<const BitColumns::Plane> planes) {
  for (View& view : views_) {
    std::array<std::uint32_t, 1 << kBits> counts{};
    for (std::size_t word = 0; word < view.mask.size(); word += 2) {
      const std::size_t next = std::min(word + 1, view.mask.size() - 1);
      std::array<std::uint64_t, kBits> pairs{};
#pragma GCC unroll 8
      for (std::size_t bit = 0; bit < kBits; ++bit) {
        pairs[bit] = std::uint64_t{planes[bit][next * BitColumns::kLanes]} << 32 |
                     planes[bit][word * BitColumns::kLanes];
      }
      const std::uint64_t upper = next == word ? 0 : view.mask[next];
      split<kBits>(upper << 32 | view.mask[word], pairs.data(), counts.data());
    }
    view.counter.add_counts(counts);
  }
}

void ColumnReader::add(const BitColumns& columns, std::span<const BitColumns::Plane> planes) {
  switch (planes.size()) {
    case 1:
      return count_by_splitting<1>(planes);
    case 2:
      return count_by_splitting<2>(planes);
    case 3:
      return count_by_splitting<3>(planes);
    case 4:
      return count_by_splitting<4>(planes);
    case 5:
      return count_by_splitting<5>(planes);
    default:
      break;
  }
  std::uint16_t* symbols = symbols_[waiting_].data();
  columns.join(planes, symbols);
  if (wraps_) std::copy_n(symbols, boards_, symbols + boards_);
  if (++waiting_ == symbols_.size()) count_waiting();
}

void ColumnReader::count_waiting() {
  for (View& view : views_) {
    SymbolCounter::Columns columns;
    std::ranges::transform(symbols_, columns.begin(),
                           [&](const auto& symbols) { return &symbols[view.window.first]; });
    view.counter.add_samples(columns, waiting_);
  }
  waiting_ = 0;
}

std::vector<estimators::Tally> ColumnReader::finish() {
  if (waiting_ > 0) count_waiting();
  std::vector<estimators::Tally> tallies;
  tallies.reserve(views_.size());
  for (View& view : views_) tallies.push_back(view.counter.finish());
  return tallies;
}

}  // namespace pufstation::entropy
