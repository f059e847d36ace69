#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

namespace pufstation {

inline constexpr std::uint64_t kGoldenGamma = 0x9E3779B97F4A7C15;

// SplitMix64's finaliser: a bijection in which every input bit reaches every output bit.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

// The seed of the independent stream that `keys` name, such as (chip, challenge, round).
template <class... Keys>
constexpr std::uint64_t derive_seed(std::uint64_t seed, Keys... keys) {
  ((seed = scramble(scramble(seed + kGoldenGamma) + static_cast<std::uint64_t>(keys))), ...);
  return seed;
}

std::uint64_t seed_from_text(std::string_view text);

// A repeatable stream (SplitMix64), the same with every standard library. Not for secrets.
class Random {
 public:
  explicit constexpr Random(std::uint64_t seed) : state_(scramble(seed)) {}

  constexpr std::uint64_t next() { return scramble(state_ += kGoldenGamma); }
  // In [0, bound).
  std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>((static_cast<__uint128_t>(next()) * bound) >> 64);
  }
  // In [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }
  double normal();
  void fill(std::span<std::uint8_t> bytes);

  template <class Range>
  void shuffle(Range& items) {
    for (std::size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  std::uint64_t state_;
};

// From the operating system's generator.
void fill_securely(std::span<std::uint8_t> bytes);
std::uint64_t secure_seed();

}  // namespace pufstation
