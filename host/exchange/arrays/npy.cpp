#include "host/exchange/arrays/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cmath>
#include <cstring>

#include "host/base/text.hpp"
#include "host/exchange/limits.hpp"
#include "host/exchange/names.hpp"
#include "host/exchange/text/cells.hpp"

namespace pufstation::exchange {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kMostHeaderBytes = 10'000;  // NumPy's own limit
constexpr std::size_t kMostStringBytes = 4096;
constexpr std::uint64_t kMostArrayBytes = std::uint64_t{1} << 46;

// What follows 'key': in the header's dictionary.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  return colon == header.npos ? "" : trimmed(header.substr(colon + 1));
}

template <class Item>
void convert(const char* raw, std::span<double> numbers) {
  for (double& number : numbers) {
    Item item;
    std::memcpy(&item, raw, sizeof item);
    number = static_cast<double>(item);
    raw += sizeof item;
  }
}

void convert_half(const char* raw, std::span<double> numbers) {
  convert<std::uint16_t>(raw, numbers);
  for (double& number : numbers) {
    const int half = static_cast<int>(number);
    const int exponent = (half >> 10) & 31;
    const int fraction = (half & 1023) + (exponent == 0 ? 0 : 1024);
    number = exponent == 31 ? NAN : std::ldexp(fraction, std::max(exponent, 1) - 25);
    if (half >> 15 != 0) number = -number;
  }
}

using Converter = void (*)(const char*, std::span<double>);

Converter converter_for(char kind, std::size_t bytes) {
  const bool is_signed = kind == 'i';
  if (kind == 'f') {
    return bytes == 8   ? convert<double>
           : bytes == 4 ? convert<float>
           : bytes == 2 ? convert_half
                        : nullptr;
  }
  if (kind != 'i' && kind != 'u' && kind != 'b') return nullptr;
  if (bytes == 1) return is_signed ? convert<std::int8_t> : convert<std::uint8_t>;
  if (bytes == 2) return is_signed ? convert<std::int16_t> : convert<std::uint16_t>;
  if (bytes == 4) return is_signed ? convert<std::int32_t> : convert<std::uint32_t>;
  if (bytes == 8) return is_signed ? convert<std::int64_t> : convert<std::uint64_t>;
  return nullptr;
}

void swap_bytes(std::span<char> bytes, std::size_t unit) {
  for (auto item = bytes.begin(); item != bytes.end(); item += unit)
    std::reverse(item, item + unit);
}

}  // namespace

std::string describe(const Shape& shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

NpyReader::NpyReader(ByteSource& source) : source_(source) {
  std::string start(kMagic.size() + 2, '\0');
  read_exactly(start);
  const char version = start[kMagic.size()];
  if (!start.starts_with(kMagic) || version < 1 || version > 3) {
    source.refuse("this is not a NumPy array; save it again with numpy.save");
  }
  std::uint32_t header_bytes = 0;
  read_exactly({reinterpret_cast<char*>(&header_bytes), version == 1 ? 2U : 4U});
  if (header_bytes > kMostHeaderBytes) source.refuse("the header is damaged; save the array again");
  std::string header(header_bytes, '\0');
  read_exactly(header);
  parse_header(header);

  const std::uint64_t expected =
      start.size() + (version == 1 ? 2 : 4) + header_bytes + items_ * item_bytes_;
  if (source.size().value_or(expected) != expected) {
    source.refuse("shape {} takes {} bytes, but there are {}; save or copy the file again",
                  describe(shape_), expected, *source.size());
  }
}

void NpyReader::parse_header(std::string_view header) {
  const std::string_view type = value_of(header, "descr");
  const std::string_view order = value_of(header, "fortran_order");
  const std::string_view shape = value_of(header, "shape");
  if (type.empty() || order.empty() || !shape.starts_with('(') || shape.find(')') == shape.npos) {
    source_.refuse("the header is damaged; save the array again");
  }
  parse_type(type.substr(1, type.find(type.front(), 1) - 1));
  std::uint64_t bytes = item_bytes_;
  for (std::string_view part : split(shape.substr(1, shape.find(')') - 1), ',')) {
    if (part.ends_with('L')) part.remove_suffix(1);  // from Python 2
    if (trimmed(part).empty()) continue;
    const std::uint64_t length = parse_whole_number(trimmed(part)).value_or(UINT64_MAX);
    if (length > kMostArrayBytes / bytes) {
      source_.refuse("the header's shape is impossible; save the array again");
    }
    bytes *= std::max<std::uint64_t>(length, 1);
    items_ *= length;
    shape_.push_back(length);
  }
  fortran_order_ = order.starts_with("True") && shape_.size() > 1;
}

void NpyReader::parse_type(std::string_view type) {
  const std::string_view code = type.substr(type.find_first_of("<>|=") == 0 ? 1 : 0);
  if (code.starts_with('O')) {
    source_.refuse("the array is pickled, which can run code, so it is never read; {}",
                   "save it as numbers, with numpy.array(data, dtype='int8')");
  }
  big_endian_ = type.starts_with('>');
  kind_ = code.empty() ? '?' : code.front();
  const std::uint64_t length = code.empty() ? 0 : parse_whole_number(code.substr(1)).value_or(0);
  item_bytes_ = std::min<std::uint64_t>(length, kMostStringBytes) * (kind_ == 'U' ? 4 : 1);
  const bool is_text = (kind_ == 'U' || kind_ == 'S') && length > 0 && length < kMostStringBytes;
  if (!is_text && converter_for(kind_, item_bytes_) == nullptr) {
    source_.refuse("items of type '{}' cannot be read; save plain numbers", excerpt(type));
  }
}

void NpyReader::read_exactly(std::span<char> bytes) {
  if (source_.read(bytes) != bytes.size()) {
    source_.refuse("the array is cut short; save or copy the file again");
  }
}

void NpyReader::read_raw(std::span<char> bytes) {
  if (fortran_order_) {
    read_transposed(bytes);
  } else {
    read_exactly(bytes);
  }
  if (big_endian_ && kind_ != 'S') swap_bytes(bytes, kind_ == 'U' ? 4 : item_bytes_);
}

void NpyReader::read_transposed(std::span<char> bytes) {
  if (position_.empty()) {
    if (items_ * item_bytes_ > kMostHeldBytes || !source_.size()) {
      source_.refuse("too large for Fortran order; save numpy.ascontiguousarray of it");
    }
    whole_.resize(items_ * item_bytes_);
    read_exactly(whole_);
    position_.resize(shape_.size());
  }
  for (std::size_t at = 0; at < bytes.size(); at += item_bytes_) {
    std::uint64_t item = 0;
    for (std::size_t axis = shape_.size(); axis-- > 0;)
      item = item * shape_[axis] + position_[axis];
    std::copy_n(&whole_[item * item_bytes_], item_bytes_, &bytes[at]);
    for (std::size_t axis = shape_.size(); axis-- > 0 && ++position_[axis] == shape_[axis];) {
      position_[axis] = 0;
    }
  }
}

void NpyReader::read_numbers(std::span<double> numbers) {
  const Converter converter = converter_for(kind_, item_bytes_);
  if (converter == nullptr) source_.refuse("the array holds text; save numbers, or a text file");
  raw_.resize(numbers.size() * item_bytes_);
  read_raw(raw_);
  converter(raw_.data(), numbers);
}

void NpyReader::require_at_most(std::size_t most) const {
  if (items_ > most) {
    source_.refuse("there are {} values where at most {} belong; check the array", items_, most);
  }
}

std::vector<std::uint64_t> NpyReader::whole_numbers(std::size_t most) {
  require_at_most(most);
  std::vector<std::uint64_t> wholes;
  for (std::vector<double> numbers; wholes.size() < items_;) {
    numbers.resize(std::min<std::uint64_t>(items_ - wholes.size(), 4096));
    read_numbers(numbers);
    for (const double number : numbers) {
      if (number < 0 || number >= 0x1p53 || number != std::floor(number)) {
        source_.refuse("item {} is {}, not a whole number; correct it", wholes.size(), number);
      }
      wholes.push_back(static_cast<std::uint64_t>(number));
    }
  }
  return wholes;
}

std::vector<std::string> NpyReader::strings(std::size_t most) {
  require_at_most(most);
  std::vector<std::string> texts;
  if (kind_ != 'U' && kind_ != 'S') {
    for (const std::uint64_t number : whole_numbers(most)) texts.push_back(std::to_string(number));
    return texts;
  }
  std::u32string letters(item_bytes_ / 4 + 1, 0);
  const std::span<char> item(reinterpret_cast<char*>(letters.data()), item_bytes_);
  while (texts.size() < items_) {
    read_raw(item);
    std::string text = kind_ == 'U' ? boost::locale::conv::utf_to_utf<char>(letters)
                                    : std::string(item.begin(), item.end());
    texts.push_back(text.erase(text.find_last_not_of('\0') + 1));
  }
  return texts;
}

std::string npy_header(std::string_view type, const Shape& shape) {
  constexpr std::size_t kPrefixBytes = 10;
  constexpr std::size_t kAlignment = 64;
  std::string dictionary = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}",
                                       type, describe(shape));
  dictionary.append(kAlignment - 1 - (kPrefixBytes + dictionary.size()) % kAlignment, ' ') += '\n';
  return std::string(kMagic) + '\1' + '\0' + static_cast<char>(dictionary.size()) +
         static_cast<char>(dictionary.size() >> 8) + dictionary;
}

}  // namespace pufstation::exchange
