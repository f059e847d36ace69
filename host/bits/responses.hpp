#pragma once

#include "host/bits/bit_matrix.hpp"

namespace pufstation {

// The responses to consecutive challenges, as they are stored. One-bit responses are packed eight
// to a byte; wider ones take whole bytes each. Every unused bit is zero, so counts and distances
// can run over bytes() at any width.
class Responses {
 public:
  static constexpr std::size_t stride_bits(std::size_t width) {
    return width == 1 ? 1 : 8 * bytes_for(width);
  }
  static constexpr std::size_t packed_bytes(std::size_t count, std::size_t width) {
    return bytes_for(count * stride_bits(width));
  }

  Responses() = default;
  Responses(std::size_t count, std::size_t width) { reshape(count, width); }
  explicit Responses(const BitMatrix& rows);

  // Keeps the memory, and at an unchanged width the leading responses. New ones are zero.
  void reshape(std::size_t count, std::size_t width);

  std::size_t count() const { return count_; }
  std::size_t width() const { return width_; }
  ByteSpan bytes() const { return bytes_; }
  std::span<std::uint8_t> bytes() { return bytes_; }

  bool bit(std::size_t index, std::size_t position) const {
    return get_bit(bytes_, index * stride_bits(width_) + position);
  }
  void set(std::size_t index, std::size_t position, bool value) {
    set_bit(bytes_, index * stride_bits(width_) + position, value);
  }

  // Overwrites responses [to, to + count) with those from index `first` of `packed`.
  void copy_from(ByteSpan packed, std::size_t first, std::size_t to, std::size_t count) {
    const std::size_t stride = stride_bits(width_);
    copy_bits(packed, first * stride, bytes_, to * stride, count * stride);
  }
  BitMatrix to_matrix() const;

  bool operator==(const Responses&) const = default;

 private:
  std::size_t count_ = 0;
  std::size_t width_ = 0;
  Bytes bytes_;
};

// One board's readouts of consecutive challenges at one delay.
struct Readouts {
  std::vector<Responses> rounds;
  // Evaluated bits that lost their vote, [challenge][round]; empty if not asked for or not known.
  std::vector<std::uint32_t> outvoted;

  std::size_t challenges() const { return rounds.empty() ? 0 : rounds.front().count(); }
  void reshape(std::size_t round_count, std::size_t challenge_count, std::size_t width);
  // Adds the readouts of the challenges that follow.
  void append(const Readouts& more);

  bool operator==(const Readouts&) const = default;
};

// The bitwise majority of `rounds`. A tie goes to the first: any fixed value would bias the bits.
void majority(std::span<const Responses> rounds, Responses& result);

}  // namespace pufstation
