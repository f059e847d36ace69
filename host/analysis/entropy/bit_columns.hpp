#pragma once

#include <span>
#include <vector>

#include "host/analysis/entropy/symbols.hpp"
#include "host/bits/responses.hpp"

namespace pufstation::entropy {

// A few hundred bytes of every board's responses, transposed, so that one bit of 32 boards is one
// word. Any bits can then be joined into a symbol at the same cost.
class BitColumns {
 public:
  static constexpr std::size_t kWordBits = 32;
  static constexpr std::size_t kLanes = 16;  // words transposed side by side

  // One bit across the boards: word w is at [w * kLanes].
  using Plane = const std::uint32_t*;
  // A set of boards, a bit for each.
  using Mask = std::vector<std::uint32_t>;

  static Mask mask_of(Window window, std::size_t boards);

  void load(std::span<const Responses> boards, std::size_t first_byte, std::size_t bytes);

  // `bit` counts from the first byte loaded.
  Plane plane(std::size_t bit) const {
    const std::size_t row = bit / (kLanes * kWordBits) * kWordBits + (bit % kWordBits ^ 7);
    return &lines_[row * words_].lanes[bit / kWordBits % kLanes];
  }

  // For each of the `bits` bits that are not padding, adds one to histogram[boards with a 1].
  void count_ones(const Mask& boards, std::size_t bits, std::span<std::uint64_t> histogram) const;

  // Writes each board's symbol, and then zeros up to a multiple of kWordBits boards.
  void join(std::span<const Plane> planes, std::uint16_t* symbols) const;

 private:
  struct alignas(64) Line {
    std::uint32_t lanes[kLanes];
  };

  std::size_t words_ = 0;
  std::vector<Line> lines_;  // [64 bytes of responses][bit of a word][32 boards]
};

}  // namespace pufstation::entropy
