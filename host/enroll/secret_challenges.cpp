#include "host/enroll/secret_challenges.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <unordered_set>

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
// Below this chance that any pair is too close, the bound is surer than comparing would be.
constexpr double kNegligibleChance = 1e-15;

std::size_t words_for(std::size_t bits) { return (bits + 63) / 64; }

double pairs_to_compare(std::size_t taken, std::size_t count) {
  return static_cast<double>(count) * (static_cast<double>(taken) + count / 2.0);
}

bool needs_comparing(std::size_t bits, std::size_t distance, double pairs) {
  return distance > 1 && pairs * chance_closer_than(bits, distance) > kNegligibleChance;
}

// Admits challenges that are new and, if `distance` is above 1, that far from all earlier ones.
class Spacer {
 public:
  Spacer(std::size_t bits, std::size_t distance) : size_(words_for(bits)), distance_(distance) {}

  void add(ByteSpan challenge) {
    if (distance_ <= 1) {
      seen_.insert(digest(challenge));
      return;
    }
    words_.resize(words_.size() + size_);
    std::memcpy(&words_[words_.size() - size_], challenge.data(), challenge.size());
  }

  bool admit(ByteSpan challenge) {
    if (distance_ <= 1) return seen_.insert(digest(challenge)).second;
    add(challenge);
    if (size_ == 1 ? last_is_apart<1>() : last_is_apart<0>()) return true;
    words_.resize(words_.size() - size_);
    return false;
  }

 private:
  static std::size_t digest(ByteSpan challenge) {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(challenge.data()), challenge.size()});
  }

  template <std::size_t kKnownSize>
  bool last_is_apart() const {
    const std::size_t size = kKnownSize != 0 ? kKnownSize : size_;
    const std::uint64_t* last = &words_[words_.size() - size];
#pragma GCC unroll 4
    for (const std::uint64_t* earlier = words_.data(); earlier != last; earlier += size) {
      std::size_t distance = 0;
      for (std::size_t at = 0; at < size; ++at) distance += std::popcount(earlier[at] ^ last[at]);
      if (distance < distance_) return false;
    }
    return true;
  }

  std::size_t size_;
  std::size_t distance_;
  std::vector<std::uint64_t> words_;
  std::unordered_set<std::size_t> seen_;
};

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
  const bool can_compare = pairs * static_cast<double>(words_for(bits)) <= kMostComparedWords;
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
  Spacer spacer(
      bits, needs_comparing(bits, distance, pairs_to_compare(taken.rows(), count)) ? distance : 1);
  for (std::size_t row = 0; row < taken.rows(); ++row) spacer.add(taken.row(row));

  BitMatrix drawn(count, bits);
  fill_securely(drawn.bytes());
  for (std::size_t row = 0; row < count;) {
    clear_padding(drawn.row(row), bits);
    if (spacer.admit(drawn.row(row))) {
      ++row;
    } else {
      fill_securely(drawn.row(row));
    }
  }
  return drawn;
}

}  // namespace pufstation::enroll
