#include "host/bits/responses.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace pufstation {

Responses::Responses(const BitMatrix& rows) : Responses(rows.rows(), rows.width()) {
  if (width_ != 1) {
    copy_bytes(rows.bytes(), bytes_);
    return;
  }
  const ByteSpan source = rows.bytes();
  for (std::size_t index = 0; index < count_; ++index) {
    bytes_[index / 8] |= source[index] >> (index % 8);
  }
}

void Responses::reshape(std::size_t count, std::size_t width) {
  if (width != width_) bytes_.clear();
  count_ = count;
  width_ = width;
  bytes_.resize(packed_bytes(count, width));
  clear_padding(bytes_, count * stride_bits(width));
}

BitMatrix Responses::to_matrix() const {
  BitMatrix rows(count_, width_);
  const std::span<std::uint8_t> target = rows.bytes();
  if (width_ != 1) {
    copy_bytes(bytes_, target);
    return rows;
  }
  for (std::size_t index = 0; index < count_; ++index) {
    target[index] = (bytes_[index / 8] << (index % 8)) & 0x80;
  }
  return rows;
}

void Readouts::reshape(std::size_t round_count, std::size_t challenge_count, std::size_t width) {
  rounds.resize(round_count);
  for (Responses& round : rounds) round.reshape(challenge_count, width);
}

void Readouts::append(const Readouts& more) {
  const std::size_t held = challenges();
  reshape(more.rounds.size(), held + more.challenges(), more.rounds.front().width());
  for (std::size_t round = 0; round < rounds.size(); ++round) {
    rounds[round].copy_from(more.rounds[round].bytes(), 0, held, more.challenges());
  }
  outvoted.insert(outvoted.end(), more.outvoted.begin(), more.outvoted.end());
}

void majority(std::span<const Responses> rounds, Responses& result) {
  result = rounds.front();
  if (rounds.size() <= 2) return;
  // Among an even number, counting the first twice settles ties and changes nothing else.
  const std::size_t voters = rounds.size() | 1;

  // Bit-sliced counters, preset so that they overflow exactly when a majority is reached.
  constexpr std::size_t kWords = 32;
  using Slice = std::array<std::uint64_t, kWords>;
  const std::size_t needed = voters / 2 + 1;
  std::vector<Slice> planes(std::bit_width(needed));
  const std::size_t preset = (std::size_t{1} << planes.size()) - needed;
  const std::span<std::uint8_t> bytes = result.bytes();
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(Slice)) {
    const std::size_t size = std::min(sizeof(Slice), bytes.size() - at);
    for (std::size_t plane = 0; plane < planes.size(); ++plane) {
      planes[plane].fill(0 - ((preset >> plane) & 1));
    }
    Slice won{};
    for (std::size_t voter = 0; voter < voters; ++voter) {
      Slice carry{};
      std::memcpy(carry.data(), &rounds[voter % rounds.size()].bytes()[at], size);
      for (Slice& plane : planes) {
        for (std::size_t word = 0; word < kWords; ++word) {
          const std::uint64_t both = plane[word] & carry[word];
          plane[word] ^= carry[word];
          carry[word] = both;
        }
      }
      for (std::size_t word = 0; word < kWords; ++word) won[word] |= carry[word];
    }
    std::memcpy(&bytes[at], won.data(), size);
  }
}

}  // namespace pufstation
