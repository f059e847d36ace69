#include "host/acquire/piece_builder.hpp"

#include <cstring>
#include <utility>

namespace pufstation::acquire {
namespace {

// One field of each challenge's record in a readout table.
struct Column {
  const std::uint8_t* start;
  std::size_t stride;
  std::size_t count;

  const std::uint8_t* operator[](std::size_t index) const { return start + index * stride; }
};

void gather_bits(Column column, Responses& responses, std::size_t first) {
  std::uint8_t* target = responses.bytes().data();
  std::size_t index = 0;
  const auto gather_one = [&] {
    target[(first + index) / 8] |= (*column[index] & 0x80) >> ((first + index) % 8);
    ++index;
  };
  while (index < column.count && (first + index) % 8 != 0) gather_one();
  for (; index + 8 <= column.count; index += 8) {
    unsigned byte = 0;
#pragma GCC unroll 8
    for (std::size_t bit = 0; bit < 8; ++bit) byte |= (*column[index + bit] & 0x80U) >> bit;
    target[(first + index) / 8] = byte;
  }
  while (index < column.count) gather_one();
}

void gather_rows(Column column, Responses& responses, std::size_t first) {
  const std::size_t width = responses.width();
  const std::size_t size = bytes_for(width);
  for (std::size_t index = 0; index < column.count; ++index) {
    const std::span<std::uint8_t> row = responses.bytes().subspan((first + index) * size, size);
    std::memcpy(row.data(), column[index], size);
    clear_padding(row, width);
  }
}

void gather_counts(Column column, std::size_t size, std::uint32_t* counts, std::size_t rounds) {
  for (std::size_t byte = 0; byte < size; ++byte) {
    for (std::size_t index = 0; index < column.count; ++index) {
      counts[index * rounds] |= std::uint32_t{column[index][byte]} << (8 * byte);
    }
  }
}

}  // namespace

PieceBuilder::PieceBuilder(const Stretch& stretch, const ReadoutLayout& layout,
                           std::size_t response_bits)
    : layout_(layout),
      response_bits_(response_bits),
      piece_{.stretch = {stretch.first, 0, stretch.delays}} {}

void PieceBuilder::append(ByteSpan table, std::uint32_t unsettled) {
  const std::size_t first = piece_.stretch.count;
  const std::size_t count = table.size() / layout_.challenge_bytes();
  piece_.per_delay.resize(layout_.delays);
  for (std::size_t delay = 0; delay < layout_.delays; ++delay) {
    Readouts& readouts = piece_.per_delay[delay];
    readouts.reshape(layout_.rounds, first + count, response_bits_);
    if (layout_.count_bytes > 0) readouts.outvoted.resize((first + count) * layout_.rounds);
    for (std::size_t round = 0; round < layout_.rounds; ++round) {
      Column column{&table[layout_.offset(0, delay, round)], layout_.challenge_bytes(), count};
      (response_bits_ == 1 ? gather_bits : gather_rows)(column, readouts.rounds[round], first);
      if (layout_.count_bytes == 0) continue;
      column.start += layout_.response_bytes;
      gather_counts(column, layout_.count_bytes, &readouts.outvoted[first * layout_.rounds + round],
                    layout_.rounds);
    }
  }
  piece_.stretch.count += count;
  piece_.unsettled += unsettled;
}

Piece PieceBuilder::take() {
  const Stretch& taken = piece_.stretch;
  return std::exchange(piece_, Piece{.stretch = {taken.first + taken.count, 0, taken.delays}});
}

}  // namespace pufstation::acquire
