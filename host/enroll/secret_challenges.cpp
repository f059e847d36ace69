#include "host/enroll/secret_challenges.hpp"

#include <algorithm>
#include <cmath>

#include "host/acquire/fingerprint.hpp"
#include "host/base/error.hpp"
#include "host/base/random.hpp"
#include "host/bits/random_challenges.hpp"
#include "host/enroll/survey.hpp"

namespace pufstation::enroll {
namespace {

constexpr std::size_t kDefaultResponseBits = 65'536;
constexpr std::size_t kFewestDefaultPairs = 64;
constexpr std::size_t kMostDefaultPairs = 16'384;
constexpr double kMostRedrawn = 0.05;
constexpr double kMostOfAllChallenges = 0.9;
constexpr double kMostComparedWords = 0x1p31;
constexpr std::size_t kRowsPerSystemCall = 256;

}  // namespace

BitMatrix reserved_challenges(const PufSpec& puf) {
  BitMatrix reserved = survey_challenges(puf);
  const BitMatrix fixed_points = BitMatrix::from_strings(
      {std::string(puf.challenge_bits, '0'), std::string(puf.challenge_bits, '1')});
  for (const BitMatrix& more : {fixed_points, acquire::fingerprint_challenges(puf)}) {
    for (std::size_t row = 0; row < more.rows(); ++row) reserved.append(more.row(row));
  }
  return reserved;
}

std::size_t pairs_to_enroll(const PufSpec& puf, std::size_t wanted) {
  const double existing = std::exp2(std::min(puf.challenge_bits, 64U));
  const std::size_t usual =
      std::clamp(kDefaultResponseBits / puf.response_bits, kFewestDefaultPairs, kMostDefaultPairs);
  const std::size_t count = wanted != 0 ? wanted : std::clamp<double>(existing / 4, 1, usual);
  const double unreserved = kMostOfAllChallenges * existing - reserved_challenges(puf).rows();
  if (unreserved < 1) {
    throw BadInput("{} has too few challenges to keep any secret; raise --bits", puf.description);
  }
  const std::size_t pair_bytes = bytes_for(puf.challenge_bits) + bytes_for(puf.response_bits);
  const std::size_t most =
      std::min<double>(unreserved, std::min(kMostPairs, kMostPairBytes / pair_bytes));
  if (count > most) {
    throw BadInput("a board can be given at most {} challenges of this PUF; lower --challenges",
                   most);
  }
  return count;
}

std::size_t challenge_spacing(std::size_t bits, std::size_t taken, std::size_t count) {
  const auto all = static_cast<double>(taken + count);
  const double pairs = pairs_to_compare(taken, count);
  const bool can_compare = pairs * std::ceil(bits / 64.0) <= kMostComparedWords;
  for (std::size_t distance = std::min(kPaperDistance, bits); distance > 1; --distance) {
    if (all * chance_closer_than(bits, distance) > kMostRedrawn) continue;
    if (can_compare || !needs_comparing(bits, distance, pairs)) return distance;
  }
  return all * chance_closer_than(bits, 1) <= kMostOfAllChallenges ? 1 : 0;
}

BitMatrix draw_secret_challenges(const BitMatrix& taken, std::size_t count) {
  const std::size_t bits = taken.width();
  const std::size_t distance = challenge_spacing(bits, taken.rows(), count);
  if (distance == 0) return {0, bits};
  Bytes pool(kRowsPerSystemCall * taken.row_bytes());
  ByteSpan unused;
  const auto fill = [&](std::span<std::uint8_t> row) {
    if (unused.empty()) {
      fill_securely(pool);
      unused = pool;
    }
    copy_bytes(unused.first(row.size()), row);
    unused = unused.subspan(row.size());
  };
  Progress unwatched;
  return draw_spaced(taken, count, distance, fill, unwatched);
}

}  // namespace pufstation::enroll
