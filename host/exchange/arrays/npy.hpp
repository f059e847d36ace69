#pragma once

#include <vector>

#include "host/exchange/input_file.hpp"

// NumPy's array format, versions 1 to 3 (numpy.lib.format).
namespace pufstation::exchange {

using Shape = std::vector<std::uint64_t>;

std::string describe(const Shape& shape);

// Reads an array's items in C order. Object arrays, which are pickles, are refused.
class NpyReader {
 public:
  explicit NpyReader(ByteSource& source);

  const ByteSource& source() const { return source_; }
  const Shape& shape() const { return shape_; }
  std::uint64_t items() const { return items_; }
  bool holds_bytes() const { return kind_ == 'u' && item_bytes_ == 1; }

  // Each takes the next items.
  void read_raw(std::span<char> bytes);
  void read_numbers(std::span<double> numbers);

  // Each takes all items, of which there may be `most`.
  std::vector<std::uint64_t> whole_numbers(std::size_t most);
  std::vector<std::string> strings(std::size_t most);

 private:
  void parse_header(std::string_view header);
  void parse_type(std::string_view type);
  void read_exactly(std::span<char> bytes);
  void read_transposed(std::span<char> bytes);
  void require_at_most(std::size_t most) const;

  ByteSource& source_;
  Shape shape_;
  std::uint64_t items_ = 1;
  char kind_ = 0;
  std::size_t item_bytes_ = 0;
  bool big_endian_ = false;
  bool fortran_order_ = false;
  std::vector<char> raw_;
  // For Fortran order only: the whole array, and the position of the next item.
  std::vector<char> whole_;
  Shape position_;
};

// What precedes the items of a C-ordered array of `type`, such as "|u1".
std::string npy_header(std::string_view type, const Shape& shape);

}  // namespace pufstation::exchange
