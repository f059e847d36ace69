// The readers behind `estimate` and `--challenges file:` keep their promises on any file.
#include <algorithm>

#include "host/base/error.hpp"
#include "host/exchange/challenge_file.hpp"
#include "host/exchange/integers.hpp"
#include "tests/exchange/scratch.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace pufstation;
  static const exchange::Scratch scratch;
  if (size == 0) return 0;
  const std::size_t bits = bytes[0] / 2 % 64 + 1;
  const auto path = scratch.write("list", {reinterpret_cast<const char*>(bytes) + 1, size - 1});
  try {
    if (bytes[0] % 2 == 0) {
      const std::vector<std::uint64_t> values = exchange::read_integers(path, bits);
      if (values.empty() || std::ranges::max(values) > bits) std::abort();
    } else {
      const BitMatrix challenges = exchange::read_challenges(path, bits);
      if (challenges.rows() == 0 || challenges.width() != bits) std::abort();
    }
  } catch (const BadInput&) {
    return 0;
  }
  return 0;
}
