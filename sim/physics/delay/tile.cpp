#include "sim/physics/delay/tile.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/physics/delay/tile.cpp"
#include <hwy/foreach_target.h>

#include "sim/physics/delay/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pufstation::sim::HWY_NAMESPACE {

// Clears what follows the last position and, for parities, XORs each bit into all earlier ones.
void finish_words(LaneWords* words, std::size_t bits, Terms terms) {
  const hn::RebindToSigned<Floats> integers;
  for (std::size_t lane = 0; lane < kSliceLanes; lane += kVectorLanes) {
    auto used = hn::Set(kWords, ~0U << (-bits % LaneWords::kBits));
    auto later_parity = hn::Zero(kWords);
    for (std::size_t at = (bits - 1) / LaneWords::kBits + 1; at-- > 0;) {
      auto word = hn::And(load(words[at], lane), used);
      if (terms == Terms::kParities) {
        word = hn::Xor(word, hn::ShiftLeft<1>(word));
        word = hn::Xor(word, hn::ShiftLeft<2>(word));
        word = hn::Xor(word, hn::ShiftLeft<4>(word));
        word = hn::Xor(word, hn::ShiftLeft<8>(word));
        word = hn::Xor3(word, hn::ShiftLeft<16>(word), later_parity);
        later_parity = hn::BitCast(kWords, hn::BroadcastSignBit(hn::BitCast(integers, word)));
      }
      hn::Store(word, kWords, words[at].lane + lane);
      used = hn::Set(kWords, ~0U);
    }
  }
}

// The usual case of gather_words(): a full tile of rows of eight bytes.
void split_words(const std::uint8_t* rows, LaneWords* words) {
  const auto big_endian = [](hn::Vec<Words> word) HWY_ATTR {
    return hn::OrAnd(hn::And(hn::RotateRight<8>(word), hn::Set(kWords, 0xFF00FF00)),
                     hn::RotateRight<24>(word), hn::Set(kWords, 0x00FF00FF));
  };
  for (std::size_t lane = 0; lane < kSliceLanes; lane += kVectorLanes) {
    hn::Vec<Words> high;
    hn::Vec<Words> low;
    hn::LoadInterleaved2(kWords, reinterpret_cast<const std::uint32_t*>(rows + 8 * lane), high,
                         low);
    hn::Store(big_endian(high), kWords, words[0].lane + lane);
    hn::Store(big_endian(low), kWords, words[1].lane + lane);
  }
}

void expand_words(const LaneWords* words, std::size_t bits, LaneValues* terms) {
  for (std::size_t strip = 0; strip < kSliceLanes; strip += kStripLanes) {
    for (std::size_t first = 0; first < bits; first += LaneWords::kBits) {
      hn::Vec<Words> rest[kStripVectors];
      PUFSTATION_EACH_VECTOR(v) rest[v] = load(words[first / LaneWords::kBits], strip, v);
      for (std::size_t at = first; at < std::min(bits, first + LaneWords::kBits); ++at) {
        PUFSTATION_EACH_VECTOR(v) {
          store(leading_term(rest[v]), terms[at], strip, v);
          rest[v] = hn::ShiftLeft<1>(rest[v]);
        }
      }
    }
    PUFSTATION_EACH_VECTOR(v) store(hn::Set(kFloats, 1), terms[bits], strip, v);
  }
}

}  // namespace pufstation::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pufstation::sim {
namespace {

void gather_words(ByteSpan challenges, std::size_t row_bytes, std::size_t first_lane,
                  LaneWords* words) {
  const std::size_t count = challenges.size() / row_bytes;
  for (std::size_t byte = 0; byte < row_bytes; byte += 8) {
    std::uint32_t* __restrict high = words[byte / 4].lane + first_lane;
    std::uint32_t* __restrict low = words[byte / 4 + 1].lane + first_lane;
#pragma GCC unroll 4
    for (std::size_t row = 0; row < count; ++row) {
      const std::uint64_t both = __builtin_bswap64(load_slice(challenges, row * row_bytes + byte));
      high[row] = both >> 32;
      low[row] = both;
    }
  }
}

}  // namespace

HWY_EXPORT(split_words);
HWY_EXPORT(finish_words);
HWY_EXPORT(expand_words);

void Tile::load(ByteSpan challenges, std::size_t bits, Terms terms, std::size_t first_lane) {
  const std::size_t count = challenges.size() / bytes_for(bits);
  challenges_ = challenges;
  bits_ = bits;
  first_lane_ = first_lane;
  occupied_ = first_lanes(count) << first_lane;
  has_terms_ = false;
  if (terms == Terms::kNone) return;

  const std::size_t row_bytes = bytes_for(bits);
  words_.resize((row_bytes + 7) / 8 * 2);
  if (row_bytes == 8 && count == kSliceLanes &&
      reinterpret_cast<std::uintptr_t>(challenges.data()) % 4 == 0) {
    HWY_DYNAMIC_DISPATCH(split_words)(challenges.data(), words_.data());
  } else {
    gather_words(challenges, row_bytes, first_lane, words_.data());
  }
  HWY_DYNAMIC_DISPATCH(finish_words)(words_.data(), bits, terms);
}

void Tile::expand() const {
  terms_.resize(bits_ + 1);
  HWY_DYNAMIC_DISPATCH(expand_words)(words_.data(), bits_, terms_.data());
  has_terms_ = true;
}

}  // namespace pufstation::sim
#endif
