#pragma once

#include "host/exchange/text/bit_decoder.hpp"

namespace pufstation::exchange {

// Rows kept to learn a table's layout from.
struct SampleRow {
  Line line;
  std::vector<std::string_view> cells;
};

// The columns of a table that hold its challenge or its response, and how they spell the bits.
class Field {
 public:
  // Learns from `sample` whatever `given` leaves open, by the majority of rows, so that one damaged
  // row is blamed and cannot change how the others are read. `all_ones` reads a field of only 1s.
  Field(std::string_view name, std::vector<std::size_t> columns, FieldOptions given,
        std::span<const SampleRow> sample, const Lines& lines, bool has_flags, bool says_hex,
        Encoding all_ones);

  Encoding encoding() const { return encoding_; }
  std::size_t bits() const { return bits_; }
  std::string description() const;

  // The row's bits, which last until the next call.
  ByteSpan read(Cells row, const Line& line) {
    const std::size_t found = decoder_.decode(encoding_, gather(row), bits_);
    if (found != bits_ && !is_padded(found)) refuse(row, line, found);
    return decoder_.bytes().first(bytes_for(bits_));
  }
  // As `read`, but the row may be shorter than the others.
  ByteSpan read_at_most(Cells row, const Line& line, std::size_t& found);

 private:
  Cells gather(Cells row);
  bool rounds_up(Encoding encoding, std::size_t found) const;
  bool is_padded(std::size_t found) const;
  Encoding detect_encoding(std::span<const SampleRow> sample, Encoding all_ones);
  void require_even_words(const SampleRow& row);
  std::size_t commonest_width(std::span<const SampleRow> sample);
  std::string quote(Cells row);
  [[noreturn]] void refuse(Cells row, const Line& line, std::size_t found);

  std::string_view name_;
  std::vector<std::size_t> columns_;
  bool adjacent_ = true;
  const Lines& lines_;
  bool has_flags_;
  Encoding encoding_;
  std::size_t bits_;
  bool width_given_;
  BitDecoder decoder_;
  std::vector<std::string_view> gathered_;
};

}  // namespace pufstation::exchange
