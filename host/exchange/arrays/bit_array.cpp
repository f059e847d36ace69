#include "host/exchange/arrays/bit_array.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/base/wording.hpp"
#include "host/exchange/limits.hpp"

namespace pufstation::exchange {
namespace {

constexpr std::size_t kChunkItems = 8192;

// Eight numbers as bits: which are 0, which -1, and which 1.
struct Masks {
  unsigned zeros = 0;
  unsigned minuses = 0;
  unsigned ones = 0;
};

Masks classify(const double* numbers) {
  Masks masks;
#pragma GCC unroll 8
  for (std::size_t at = 0; at < 8; ++at) {
    masks.zeros = masks.zeros << 1 | unsigned{numbers[at] == 0};
    masks.minuses = masks.minuses << 1 | unsigned{numbers[at] == -1};
    masks.ones = masks.ones << 1 | unsigned{numbers[at] == 1};
  }
  return masks;
}

// Calls `use(numbers, index of the first)`. The last chunk is padded with 1s to whole bytes.
template <class Use>
void for_each_chunk(NpyReader& reader, Use use) {
  std::vector<double> numbers;
  for (std::uint64_t first = 0; first < reader.items(); first += kChunkItems) {
    numbers.resize(std::min<std::uint64_t>(kChunkItems, reader.items() - first));
    reader.read_numbers(numbers);
    numbers.resize(8 * bytes_for(numbers.size()), 1);
    use(std::span<double>(numbers), first);
  }
}

void read_bytes(NpyReader& reader, BitArray& array) {
  for_each_chunk(reader, [&](std::span<const double> numbers, std::uint64_t first) {
    for (std::size_t at = 0; at < numbers.size() && first + at < reader.items(); ++at) {
      if (numbers[at] < 0 || numbers[at] > 255 || numbers[at] != std::floor(numbers[at])) {
        reader.source().refuse("item {} is {}, not a byte; correct it", first + at, numbers[at]);
      }
      array.bits.push_back(static_cast<std::uint8_t>(numbers[at]));
    }
  });
  array.shape.back() *= 8;
}

[[noreturn]] void refuse_value(const NpyReader& reader, std::span<const double> numbers,
                               std::uint64_t first, std::string_view field, bool has_flags) {
  const auto odd = std::ranges::find_if(numbers, [](double x) { return x != 0 && x * x != 1; });
  const bool is_byte = *odd > 1 && *odd < 256 && *odd == std::floor(*odd);
  const std::string advice =
      is_byte ? fmt::format(", or if these are packed bytes, add --{}-encoding bytes", field)
              : fmt::format(", or to keep each value's sign, add --{}-encoding signs", field);
  reader.source().refuse("item {} is {}, where 0/1 or +1/-1 belongs; correct it{}",
                         first + (odd - numbers.begin()), *odd, has_flags ? advice : "");
}

}  // namespace

std::size_t BitArray::row_bits() const {
  return std::accumulate(shape.begin() + 1, shape.end(), std::size_t{1}, std::multiplies<>());
}

BitMatrix BitArray::columns(std::size_t first, std::size_t width) const {
  BitMatrix matrix(shape.front(), width);
  const std::size_t stride = row_bits();
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    copy_bits(bits, row * stride + first, matrix.row(row), 0, width);
  }
  return matrix;
}

BitMatrix BitArray::rows_of(std::size_t width, const ByteSource& source) const {
  if (width == 0) width = row_bits();
  if (row_bits() != (encoding == Encoding::kBytes ? 8 * bytes_for(width) : width)) {
    source.refuse("its challenges have {}, not {}; give a file that fits",
                  counted(row_bits(), "bit"), width);
  }
  return columns(0, width);
}

BitArray read_bit_array(NpyReader& reader, std::string_view field, Encoding given,
                        Encoding all_ones, bool has_flags) {
  const ByteSource& source = reader.source();
  if (reader.items() == 0 || reader.shape().empty()) {
    source.refuse("shape {} holds no {}s; check the array", describe(reader.shape()), field);
  }
  if (reader.items() / (given == Encoding::kBytes ? 1 : 8) > kMostHeldBytes) {
    source.refuse("there are over {} GiB of bits; split the file", kMostHeldBytes >> 30);
  }
  BitArray array{.shape = reader.shape(), .encoding = given};
  if (given == Encoding::kBytes) {
    read_bytes(reader, array);
    return array;
  }
  if (given > Encoding::kSigns) {
    source.refuse("an array is not {}; use --{}-encoding bits, signs or bytes", describe(given),
                  field);
  }
  // Until the end shows which two values are in use, a set bit means "not 1".
  unsigned zeros = given == Encoding::kBits ? 1 : 0;
  unsigned minuses = given == Encoding::kSigns ? 1 : 0;
  for_each_chunk(reader, [&](std::span<double> numbers, std::uint64_t first) {
    if (given == Encoding::kSigns) {
      for (double& number : numbers) number = number > 0 ? 1 : number < 0 ? -1 : number;
    }
    array.bits.resize((first + numbers.size()) / 8);
    for (std::size_t at = 0; at < numbers.size(); at += 8) {
      const Masks masks = classify(&numbers[at]);
      if ((masks.zeros | masks.minuses | masks.ones) != 0xFF) {
        refuse_value(reader, numbers, first, field, has_flags);
      }
      zeros |= masks.zeros;
      minuses |= masks.minuses;
      array.bits[(first + at) / 8] = ~masks.ones;
    }
  });
  if (zeros != 0 && minuses != 0) {
    source.refuse("the values mix 0/1 with +1/-1, as tied votes do; replace each 0 by +1 or -1");
  }
  array.encoding = zeros != 0 ? Encoding::kBits : minuses != 0 ? Encoding::kSigns : all_ones;
  if (array.encoding == Encoding::kBits) {
    for (std::uint8_t& byte : array.bits) byte = ~byte;
  }
  return array;
}

}  // namespace pufstation::exchange
