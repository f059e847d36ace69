#include "host/analysis/entropy/bit_columns.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/analysis/entropy/bit_columns.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pufstation::entropy::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr std::size_t kLanes = BitColumns::kLanes;
constexpr std::size_t kWordBits = BitColumns::kWordBits;
constexpr hn::CappedTag<std::uint32_t, kLanes> kWords;

// One step of a 32 x 32 bit transposition, done in every lane of 32 rows at once.
template <int kDistance>
void swap_quadrants(std::uint32_t* rows, std::size_t row_size) {
  const auto low = Set(kWords, 0xFFFFFFFF / ((1U << kDistance) + 1));
  for (std::size_t row = 0; row < kWordBits; row += 2 * kDistance) {
    std::uint32_t* upper = rows + row * row_size;
    std::uint32_t* lower = upper + kDistance * row_size;
    for (std::size_t at = 0; at < kDistance * row_size; at += Lanes(kWords)) {
      const auto above = Load(kWords, upper + at);
      const auto below = Load(kWords, lower + at);
      const auto change = And(Xor(hn::ShiftRight<kDistance>(above), below), low);
      Store(Xor(above, hn::ShiftLeft<kDistance>(change)), kWords, upper + at);
      Store(Xor(below, change), kWords, lower + at);
    }
  }
  if constexpr (kDistance > 1) swap_quadrants<kDistance / 2>(rows, row_size);
}

void transpose(std::uint32_t* rows, std::size_t row_size) { swap_quadrants<16>(rows, row_size); }

void add_ones(const std::uint32_t* lines, std::size_t rows, std::span<const std::uint32_t> mask,
              std::uint64_t* histogram) {
  for (std::size_t row = 0; row < rows; ++row, lines += mask.size() * kLanes) {
    HWY_ALIGN std::uint32_t counts[kLanes];
    for (std::size_t lane = 0; lane < kLanes; lane += Lanes(kWords)) {
      auto ones = Zero(kWords);
      for (std::size_t word = 0; word < mask.size(); ++word) {
        const auto bits = And(Load(kWords, lines + word * kLanes + lane), Set(kWords, mask[word]));
        ones = Add(ones, PopulationCount(bits));
      }
      Store(ones, kWords, counts + lane);
    }
    for (const std::uint32_t count : counts) ++histogram[count];
  }
}

void join_planes(std::span<const BitColumns::Plane> planes, std::size_t words,
                 std::uint16_t* symbols) {
  constexpr hn::CappedTag<std::uint16_t, kWordBits> kSymbols;
  const auto one = Set(kSymbols, 1);
  for (std::size_t word = 0; word < words; ++word) {
    for (std::size_t board = 0; board < kWordBits; board += Lanes(kSymbols)) {
      auto symbol = Zero(kSymbols);
      for (const BitColumns::Plane plane : planes) {
        const std::uint64_t bits = plane[word * kLanes] >> board;
        const auto set = LoadMaskBits(kSymbols, reinterpret_cast<const std::uint8_t*>(&bits));
        symbol = Add(symbol, symbol);
        symbol = IfThenElse(set, Add(symbol, one), symbol);
      }
      StoreU(symbol, kSymbols, symbols + word * kWordBits + board);
    }
  }
}

}  // namespace
}  // namespace pufstation::entropy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pufstation::entropy {

static_assert(std::endian::native == std::endian::little);

HWY_EXPORT(transpose);
HWY_EXPORT(add_ones);
HWY_EXPORT(join_planes);

BitColumns::Mask BitColumns::mask_of(Window window, std::size_t boards) {
  Mask mask((boards + kWordBits - 1) / kWordBits);
  for (std::size_t at = window.first; at < window.first + window.count; ++at) {
    mask[at % boards / kWordBits] |= 1U << (at % boards % kWordBits);
  }
  return mask;
}

void BitColumns::load(std::span<const Responses> boards, std::size_t first_byte,
                      std::size_t bytes) {
  words_ = (boards.size() + kWordBits - 1) / kWordBits;
  const std::size_t square = kWordBits * words_;
  lines_.resize((bytes + sizeof(Line) - 1) / sizeof(Line) * square);
  for (std::size_t board = 0; board < square; ++board) {
    ByteSpan rest;
    if (board < boards.size()) rest = boards[board].bytes().subspan(first_byte, bytes);
    std::size_t line = board % kWordBits * words_ + board / kWordBits;
    for (; rest.size() >= sizeof(Line); line += square, rest = rest.subspan(sizeof(Line))) {
      std::memcpy(&lines_[line], rest.data(), sizeof(Line));
    }
    for (; line < lines_.size(); line += square, rest = {}) {
      lines_[line] = {};
      copy_bytes(rest, {reinterpret_cast<std::uint8_t*>(&lines_[line]), sizeof(Line)});
    }
  }
  for (std::size_t line = 0; line < lines_.size(); line += square) {
    HWY_DYNAMIC_DISPATCH(transpose)(lines_[line].lanes, words_ * kLanes);
  }
}

void BitColumns::count_ones(const Mask& boards, std::size_t bits,
                            std::span<std::uint64_t> histogram) const {
  const std::size_t rows = lines_.size() / words_;
  HWY_DYNAMIC_DISPATCH(add_ones)(lines_[0].lanes, rows, boards, histogram.data());
  histogram[0] -= rows * kLanes - bits;
}

void BitColumns::join(std::span<const Plane> planes, std::uint16_t* symbols) const {
  HWY_DYNAMIC_DISPATCH(join_planes)(planes, words_, symbols);
}

}  // namespace pufstation::entropy
#endif
