#pragma once

#include <bit>

#include "host/bits/bit_matrix.hpp"

namespace pufstation {

// The bytes that an outvoted count needs: at most half of each bit's votes can lose.
constexpr std::size_t outvoted_bytes(std::size_t response_bits, std::size_t votes) {
  return bytes_for(std::bit_width(response_bits * (votes / 2)));
}

// Readouts in the order in which a board makes and sends them: by challenge, then delay, then
// round, each a response in whole bytes followed by its little-endian outvoted count.
struct ReadoutLayout {
  std::size_t delays = 1;
  std::size_t rounds = 1;
  std::size_t response_bytes = 0;
  std::size_t count_bytes = 0;

  constexpr std::size_t readout_bytes() const { return response_bytes + count_bytes; }
  constexpr std::size_t challenge_bytes() const { return delays * rounds * readout_bytes(); }
  constexpr std::size_t offset(std::size_t challenge, std::size_t delay, std::size_t round) const {
    return ((challenge * delays + delay) * rounds + round) * readout_bytes();
  }
};

// A view through which a chip fills such bytes. `delay` is an index into the delays asked for.
struct ReadoutTable {
  ReadoutLayout layout;
  std::span<std::uint8_t> bytes;

  std::span<std::uint8_t> response(std::size_t challenge, std::size_t delay,
                                   std::size_t round) const {
    return bytes.subspan(layout.offset(challenge, delay, round), layout.response_bytes);
  }
  void set_outvoted(std::size_t challenge, std::size_t delay, std::size_t round,
                    std::uint32_t count) const {
    std::uint8_t* target = response(challenge, delay, round).data() + layout.response_bytes;
    for (std::size_t at = 0; at < layout.count_bytes; ++at) target[at] = count >> (8 * at);
  }
};

}  // namespace pufstation
