#include "sim/study/numpy_random.hpp"

#include <numpy/random/bitgen.h>

#include <array>
#include <pcg_random.hpp>
#include <span>

// Declared in numpy/random/distributions.h, which needs Python's headers; the function does not.
extern "C" double random_standard_normal(bitgen_t* generator);

namespace pufstation::sim {
namespace {

// NumPy's SeedSequence is O'Neill's seed_seq_fe128. The constants are that algorithm's.
class Hasher {
 public:
  Hasher(std::uint32_t start, std::uint32_t multiplier) : factor_(start), multiplier_(multiplier) {}

  std::uint32_t operator()(std::uint32_t value) {
    value ^= factor_;
    factor_ *= multiplier_;
    value *= factor_;
    return value ^ (value >> 16);
  }

 private:
  std::uint32_t factor_;
  std::uint32_t multiplier_;
};

using Pool = std::array<std::uint32_t, 4>;

Pool mixed_pool(std::span<const std::uint32_t> seed) {
  Hasher hash(0x43B0D7E5, 0x931E8875);
  const auto mix_in = [&](std::uint32_t& word, std::uint32_t value) {
    word = 0xCA01F9DD * word - 0x4973F715 * hash(value);
    word ^= word >> 16;
  };
  Pool pool{};
  for (std::size_t at = 0; at < pool.size(); ++at) pool[at] = hash(at < seed.size() ? seed[at] : 0);
  for (const std::uint32_t& source : pool) {
    for (std::uint32_t& word : pool) {
      if (&word != &source) mix_in(word, source);
    }
  }
  for (std::size_t at = pool.size(); at < seed.size(); ++at) {
    for (std::uint32_t& word : pool) mix_in(word, seed[at]);
  }
  return pool;
}

// `seed` is one integer, lowest word first.
std::vector<double> normals_from(std::span<const std::uint32_t> seed, std::size_t count) {
  const Pool pool = mixed_pool(seed);
  Hasher hash(0x8B51F9DD, 0x58F38DED);
  const auto next_128_bits = [&] {
    __uint128_t value = 0;
    for (std::size_t at = 0; at < pool.size(); ++at) {
      value |= __uint128_t{hash(pool[at])} << (32 * (at ^ 2));  // the high 64 bits come first
    }
    return value;
  };
  const __uint128_t state = next_128_bits();
  pcg64 engine(state, next_128_bits());

  bitgen_t generator{
      .state = &engine,
      .next_uint64 = [](void* of) -> std::uint64_t { return (*static_cast<pcg64*>(of))(); },
      .next_double = [](void* of) { return double((*static_cast<pcg64*>(of))() >> 11) * 0x1p-53; }};
  std::vector<double> normals(count);
  for (double& normal : normals) normal = random_standard_normal(&generator);
  return normals;
}

}  // namespace

std::vector<double> numpy_normals(std::uint32_t seed, std::size_t count) {
  return normals_from({&seed, 1}, count);
}

std::vector<double> numpy_normals(std::string_view seed, std::size_t count) {
  std::vector<std::uint32_t> words((seed.size() + 3) / 4);
  for (std::size_t at = 0; at < seed.size(); ++at) {
    const std::uint32_t byte = static_cast<unsigned char>(seed[seed.size() - 1 - at]);
    words[at / 4] |= byte << (8 * (at % 4));
  }
  return normals_from(words, count);
}

}  // namespace pufstation::sim
