#include "host/enroll/survey.hpp"

#include <algorithm>

#include "host/bits/challenges.hpp"

namespace pufstation::enroll {
namespace {

// Stored surveys answer the challenges of this seed, so it can never change.
constexpr std::uint64_t kSurveySeed = 0x737572766579;
constexpr std::size_t kSignatureBits = 1024;
// Enough to see stuck bits, and how distances vary from one challenge to the next.
constexpr std::size_t kFewestSurveyChallenges = 40;

}  // namespace

std::size_t signature_length(const PufSpec& puf) {
  return (kSignatureBits + puf.response_bits - 1) / puf.response_bits;
}

std::size_t survey_length(const PufSpec& puf) {
  return std::max(signature_length(puf), kFewestSurveyChallenges);
}

BitMatrix survey_challenges(const PufSpec& puf) {
  return make_challenges(
      {.count = survey_length(puf), .bits = puf.challenge_bits, .seed = kSurveySeed});
}

BitMatrix signature_challenges(const PufSpec& puf) {
  return survey_challenges(puf).slice(0, signature_length(puf));
}

Bytes signature_of(const Responses& survey, const PufSpec& puf) {
  const ByteSpan leading =
      survey.bytes().first(Responses::packed_bytes(signature_length(puf), puf.response_bits));
  return {leading.begin(), leading.end()};
}

DistanceMoments distance_moments(const Responses& one, const Responses& other) {
  const auto count = static_cast<double>(one.count());
  const auto width = static_cast<double>(one.width());
  const auto sum = static_cast<double>(hamming_distance(one.bytes(), other.bytes()));
  double squares = sum;
  if (one.width() > 1) {
    squares = 0;
    const std::size_t size = bytes_for(one.width());
    for (std::size_t at = 0; at < one.bytes().size(); at += size) {
      const auto distance = static_cast<double>(
          hamming_distance(one.bytes().subspan(at, size), other.bytes().subspan(at, size)));
      squares += distance * distance;
    }
  }
  return {sum / (count * width), (squares - sum * sum / count) / ((count - 1) * width * width)};
}

}  // namespace pufstation::enroll
