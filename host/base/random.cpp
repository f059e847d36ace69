#include "host/base/random.hpp"

#include <sodium.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include "host/base/error.hpp"

namespace pufstation {

std::uint64_t seed_from_text(std::string_view text) {
  std::uint64_t seed = text.size();
  for (const char letter : text) seed = derive_seed(seed, static_cast<unsigned char>(letter));
  return seed;
}

double Random::normal() {
  const double radius = std::sqrt(-2 * std::log(1 - uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

void Random::fill(std::span<std::uint8_t> bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += 8) {
    const std::uint64_t word = next();
    std::memcpy(&bytes[at], &word, std::min<std::size_t>(8, bytes.size() - at));
  }
}

void fill_securely(std::span<std::uint8_t> bytes) {
  if (sodium_init() < 0) throw Failure("the system's random generator is not available");
  randombytes_buf(bytes.data(), bytes.size());
}

std::uint64_t secure_seed() {
  std::uint64_t seed = 0;
  fill_securely({reinterpret_cast<std::uint8_t*>(&seed), sizeof seed});
  return seed;
}

}  // namespace pufstation
