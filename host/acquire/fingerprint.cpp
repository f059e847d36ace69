#include "host/acquire/fingerprint.hpp"

#include <algorithm>
#include <cmath>

#include "host/bits/challenges.hpp"

namespace pufstation::acquire {
namespace {

constexpr std::uint64_t kChallengeSeed = 0x66696E6765727072;
constexpr double kDrift = 0.10;
constexpr double kDeviations = 5;

std::size_t challenge_count(const PufSpec& puf) {
  return std::max<std::size_t>(4, 256 / puf.response_bits);
}

}  // namespace

Settings fingerprint_settings(const PufSpec& puf) {
  Settings settings{.puf = puf, .votes = 5, .rounds = 2, .delays = {puf.default_delay}};
  settings.puf.chains = 1;  // the least noisy
  return settings;
}

BitMatrix fingerprint_challenges(const PufSpec& puf) {
  return make_challenges(
      {.count = challenge_count(puf), .bits = puf.challenge_bits, .seed = kChallengeSeed});
}

Bytes make_fingerprint(const Readouts& readouts) {
  Bytes fingerprint;
  for (const Responses& round : readouts.rounds) {
    fingerprint.insert(fingerprint.end(), round.bytes().begin(), round.bytes().end());
  }
  return fingerprint;
}

bool is_same_chip(const PufSpec& puf, ByteSpan first, ByteSpan second) {
  if (first.size() != second.size()) return false;
  const auto bits = static_cast<double>(challenge_count(puf) * puf.response_bits);
  const auto between_rounds = [](ByteSpan both) {
    return hamming_distance(both.first(both.size() / 2), both.last(both.size() / 2));
  };
  const double noise =
      static_cast<double>(between_rounds(first) + between_rounds(second)) / (2 * bits);
  const double distance = static_cast<double>(hamming_distance(first, second)) / (2 * bits);
  return distance <= noise + kDrift + kDeviations * std::sqrt(noise * (1 - noise) / bits);
}

}  // namespace pufstation::acquire
