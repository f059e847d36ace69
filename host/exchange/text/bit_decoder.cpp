#include "host/exchange/text/bit_decoder.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include "host/exchange/names.hpp"

namespace pufstation::exchange {
namespace {

constexpr std::uint8_t kGap = 16;
constexpr std::uint8_t kForeign = 32;

// A hexadecimal digit's value, or the letter's class. Gaps group digits, as in "DE_AD" or "[1, 0]".
constexpr auto kLetters = [] {
  std::array<std::uint8_t, 256> letters{};
  letters.fill(kForeign);
  for (std::uint8_t value = 0; value < 16; ++value) {
    letters["0123456789abcdef"[value]] = letters["0123456789ABCDEF"[value]] = value;
  }
  for (const char gap : std::string_view(" \t\n_:,;[]'")) letters[gap] = kGap;
  return letters;
}();

std::uint8_t class_of(char letter) { return kLetters[static_cast<std::uint8_t>(letter)]; }

// Appends bits to a buffer that has eight bytes to spare. Cheap to copy, which undoes.
struct Packer {
  std::uint8_t* target;
  std::size_t bits = 0;
  std::uint64_t recent = 0;

  // From 1 to 32 bits.
  void push(std::uint64_t value, std::size_t count) {
    recent = recent << count | value;
    const std::uint64_t leading = __builtin_bswap64(recent << (64 - bits % 8 - count));
    std::memcpy(target + bits / 8, &leading, sizeof leading);
    bits += count;
  }
};

constexpr std::uint64_t kEachByte = 0x0101010101010101;

std::uint64_t eight_letters(std::string_view text, std::size_t at) {
  std::uint64_t word = 0;
  std::memcpy(&word, &text[at], sizeof word);
  return word;
}

// These are inlined so that a row's Packer stays in registers.
[[gnu::always_inline]] inline bool push_binary_digits(Packer& packer, std::string_view text) {
  constexpr std::uint64_t kGather = 0x8040201008040201;  // byte i's low bit to bit 63 - i
  std::size_t at = 0;
  for (; at + 8 <= text.size(); at += 8) {
    const std::uint64_t word = eight_letters(text, at);
    if ((word & ~kEachByte) != kEachByte * '0') return false;
    packer.push((word & kEachByte) * kGather >> 56, 8);
  }
  for (; at < text.size(); ++at) {
    if ((text[at] & ~1) != '0') return false;
    packer.push(text[at] & 1, 1);
  }
  return true;
}

[[gnu::always_inline]] inline bool push_hex_digits(Packer& packer, std::string_view text) {
  if (text.size() > 2 && text[0] == '0' && (text[1] | 0x20) == 'x') text.remove_prefix(2);
  std::uint8_t classes = 0;
  std::size_t at = 0;
  for (; at + 8 <= text.size(); at += 8) {
    std::uint32_t value = 0;
#pragma GCC unroll 8
    for (std::size_t digit = 0; digit < 8; ++digit) {
      classes |= class_of(text[at + digit]);
      value |= std::uint32_t{class_of(text[at + digit])} << (28 - 4 * digit);
    }
    packer.push(value, 32);
  }
  for (; at < text.size(); ++at) {
    classes |= class_of(text[at]);
    packer.push(class_of(text[at]), 4);
  }
  return classes < kGap;
}

bool push_plain_sign(Packer& packer, std::string_view text) {
  // Random signs defeat branch prediction, so both spellings take one path.
  const int negative = text.front() == '-' ? 1 : 0;
  if (text.size() != 1U + negative || text.back() != '1') return false;
  packer.push(negative, 1);
  return true;
}

// "1.0", "-1", "true" and their like. Without a sign or a point, "1e0" is hexadecimal.
std::optional<double> spelled_value(std::string_view word) {
  if (std::ranges::all_of(word, [](char letter) { return class_of(letter) < kGap; })) return {};
  if (const std::optional<double> number = parse_number(word)) return number;
  const std::string lower = lower_case(word);
  if (lower == "true" || lower == "false") return lower == "true" ? 1 : 0;
  return std::nullopt;
}

// "0b0110", and "b0110" or "0110b" where they are too long to be a hexadecimal word by chance.
std::string_view without_binary_mark(std::string_view word) {
  constexpr std::size_t kLongestHexWord = 4;
  const auto is_mark = [](char letter) { return letter == 'b' || letter == 'B'; };
  if (word.size() > 2 && word.starts_with("0b")) return word.substr(2);
  if (word.size() <= kLongestHexWord) return word;
  if (word.starts_with("0B")) return word.substr(2);
  if (is_mark(word.front())) return word.substr(1);
  return word.substr(0, word.size() - (is_mark(word.back()) ? 1 : 0));
}

bool push_word(Packer& packer, Encoding encoding, std::string_view word) {
  if (encoding == Encoding::kHex) return push_hex_digits(packer, word);
  if (encoding == Encoding::kBytes) {
    const std::uint64_t value = parse_whole_number(word).value_or(256);
    packer.push(value & 0xFF, 8);
    return value < 256;
  }
  if (encoding == Encoding::kHexBytes) {
    if (word.size() > 2 && word[0] == '0' && (word[1] | 0x20) == 'x') word.remove_prefix(2);
    if (word.size() == 1) packer.push(0, 4);
    return word.size() <= 2 && push_hex_digits(packer, word);
  }
  const bool signs = encoding == Encoding::kSigns;
  if (!signs) word = without_binary_mark(word);
  if (Packer tried = packer;
      signs ? push_plain_sign(tried, word) : push_binary_digits(tried, word)) {
    packer = tried;
    return true;
  }
  const std::optional<double> value = spelled_value(word);
  const double one = signs ? -1 : 1;
  packer.push(value == one ? 1 : 0, 1);
  return value == one || value == (signs ? 1 : 0);
}

bool push_words(Packer& packer, Encoding encoding, std::string_view cell) {
  const std::size_t bits_before = packer.bits;
  for (std::size_t start = 0, end = 0; start < cell.size(); start = ++end) {
    while (end < cell.size() && class_of(cell[end]) != kGap) ++end;
    if (end > start && !push_word(packer, encoding, cell.substr(start, end - start))) return false;
  }
  return packer.bits > bits_before;
}

// Nearly every cell is one plain word, which `push_plain` takes without looking for gaps.
template <class PushPlain>
std::size_t pack(std::uint8_t* target, Encoding encoding, Cells cells, PushPlain push_plain) {
  Packer packer{target};
  for (const std::string_view cell : cells) {
    if (cell.empty()) return 0;
    const Packer before = packer;
    if (push_plain(packer, cell)) continue;
    Packer again = before;
    if (!push_words(again, encoding, cell)) return 0;
    packer = again;
  }
  return packer.bits;
}

// A column for each bit, many to a store; 0 unless every cell is "0" or "1".
std::size_t pack_single_digits(std::uint8_t* target, Cells cells) {
  constexpr std::size_t kAtOnce = 32;
  Packer packer{target};
  for (std::size_t first = 0; first < cells.size(); first += kAtOnce) {
    const Cells part = cells.subspan(first, std::min(kAtOnce, cells.size() - first));
    std::uint64_t value = 0;
    for (const std::string_view cell : part) {
      if (cell.size() != 1 || (cell[0] & ~1) != '0') return 0;
      value = 2 * value + (cell[0] & 1);
    }
    packer.push(value, part.size());
  }
  return packer.bits;
}

// Right-aligns the number in `cell` within `bits` bits; false if it is none or does not fit.
bool pack_number(std::span<std::uint8_t> target, Encoding encoding, std::string_view cell,
                 std::size_t bits) {
  Bytes digits(cell.size() + 16);
  Packer packer{digits.data()};
  if (encoding == Encoding::kHexNumber) {
    if (!push_words(packer, Encoding::kHex, cell)) return false;
  } else {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
    if (error != std::errc() || end != cell.data() + cell.size()) return false;
    for (int shift = 56; shift >= 0; shift -= 8) packer.push((value >> shift) & 0xFF, 8);
  }
  const std::size_t kept = std::min(bits, packer.bits);
  for (std::size_t bit = 0; bit < packer.bits - kept; ++bit) {
    if (get_bit(digits, bit)) return false;
  }
  std::ranges::fill(target.first(bytes_for(bits)), 0);
  copy_bits(digits, packer.bits - kept, target, bits - kept, kept);
  return true;
}

}  // namespace

std::size_t BitDecoder::decode(Encoding encoding, Cells cells, std::size_t number_bits) {
  std::size_t most_bytes = bytes_for(number_bits) + 8;
  for (const std::string_view cell : cells) most_bytes += cell.size();
  if (bytes_.size() < most_bytes) bytes_.resize(most_bytes);

  std::size_t bits = 0;
  switch (encoding) {
    case Encoding::kBits:
      bits = pack_single_digits(bytes_.data(), cells);
      if (bits != 0) break;
      bits = pack(bytes_.data(), encoding, cells,
                  [](Packer& packer, auto cell) { return push_binary_digits(packer, cell); });
      break;
    case Encoding::kSigns:
      bits = pack(bytes_.data(), encoding, cells,
                  [](Packer& packer, auto cell) { return push_plain_sign(packer, cell); });
      break;
    case Encoding::kHex:
      bits = pack(bytes_.data(), encoding, cells,
                  [](Packer& packer, auto cell) { return push_hex_digits(packer, cell); });
      break;
    case Encoding::kBytes:
    case Encoding::kHexBytes:
      bits = pack(bytes_.data(), encoding, cells, [](Packer&, auto) { return false; });
      break;
    default:
      if (cells.size() == 1 && pack_number(bytes_, encoding, cells[0], number_bits)) {
        bits = number_bits;
      }
  }
  used_ = bytes_for(bits);
  return bits;
}

std::vector<std::string_view> words_in(Cells cells) {
  const auto parts_words = [](char letter) { return letter != '_' && class_of(letter) == kGap; };
  std::vector<std::string_view> words;
  for (const std::string_view cell : cells) {
    for (std::size_t start = 0, end = 0; start < cell.size(); start = ++end) {
      while (end < cell.size() && !parts_words(cell[end])) ++end;
      if (end > start) words.push_back(cell.substr(start, end - start));
    }
  }
  return words;
}

bool looks_like_bits(std::string_view cell) {
  BitDecoder decoder;
  return std::ranges::any_of(std::array{Encoding::kBits, Encoding::kHex, Encoding::kSigns},
                             [&](Encoding each) {
                               return decoder.decode(each, {&cell, 1}) > 0;
                             });
}

bool is_single_bit(std::string_view cell) {
  if (cell.size() == 1) return cell == "0" || cell == "1";
  const std::optional<double> value = spelled_value(cell);
  return value == 0 || value == 1 || value == -1;
}

}  // namespace pufstation::exchange
