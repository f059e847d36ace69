#include "host/exchange/read_options.hpp"

#include <array>

#include "host/base/error.hpp"
#include "host/exchange/names.hpp"

namespace pufstation::exchange {
namespace {

struct EncodingName {
  std::string_view word;
  std::string_view description;
};

constexpr std::array<EncodingName, 8> kEncodings = {{{"", ""},
                                                     {"bits", "0/1"},
                                                     {"signs", "+1/-1 (+1 is 0)"},
                                                     {"hex", "hexadecimal"},
                                                     {"hex-number", "hexadecimal numbers"},
                                                     {"decimal", "decimal numbers"},
                                                     {"bytes", "packed bytes"},
                                                     {"hex-bytes", "hexadecimal bytes"}}};

}  // namespace

Encoding parse_encoding(std::string_view word) {
  for (std::size_t index = 0; index < kEncodings.size(); ++index) {
    if (kEncodings[index].word == word) return static_cast<Encoding>(index);
  }
  throw BadInput(
      "'{}' is no encoding; use bits, signs, hex, hex-number, decimal, bytes or hex-bytes",
      excerpt(word));
}

Axis parse_axis(std::string_view word) {
  if (word == "boards") return Axis::kBoards;
  if (word == "rounds") return Axis::kRounds;
  if (word == "challenges") return Axis::kChallenges;
  if (word == "bits" || word == "parts") return Axis::kBits;
  throw BadInput("'{}' is no axis; use boards, rounds, challenges or bits", excerpt(word));
}

std::string_view describe(Encoding encoding) {
  return kEncodings[static_cast<std::size_t>(encoding)].description;
}

}  // namespace pufstation::exchange
