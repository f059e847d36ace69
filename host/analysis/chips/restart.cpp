#include "host/analysis/chips/restart.hpp"

#include <algorithm>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <boost/math/special_functions/beta.hpp>

#include "host/analysis/chips/spectrum.hpp"

namespace pufstation::chips {
namespace {

constexpr std::size_t kWordBits = 64;
constexpr std::size_t kMostWords = 16;
// The bits of one response may agree in groups of this many.
constexpr std::size_t kDependentBits = 8;
constexpr std::size_t kLagsForUsual = 64;

}  // namespace

RestartSearch::RestartSearch(std::size_t response_bits)
    : taken_bits_(std::min(response_bits, kWordBits)),
      step_((kWordBits + taken_bits_ - 1) / taken_bits_) {}

void RestartSearch::append(const Responses& responses) {
  const std::size_t first = words_.size();
  const std::size_t count = std::min(responses.count(), Signals::kMostChallenges - first);
  const std::size_t stride = Responses::stride_bits(responses.width());
  const ByteSpan bytes = responses.bytes();
  std::uint64_t word = words_.empty() ? 0 : words_.back();
  words_.resize(first + count);
  for (std::size_t index = 0; index < count; ++index) {
    const ByteSpan rest = bytes.subspan(index * stride / 8);
    std::array<std::uint8_t, 8> padded{};
    if (rest.size() < padded.size()) copy_bytes(rest, padded);
    const std::uint64_t leading =
        boost::endian::load_big_u64(rest.size() < padded.size() ? padded.data() : rest.data())
        << (index * stride % 8);
    word = word << (taken_bits_ - 1) << 1 | leading >> (kWordBits - taken_bits_);
    words_[first + index] = word;
  }
}

std::size_t RestartSearch::distance_at(std::size_t lag, std::size_t words) const {
  std::size_t distance = 0;
  for (std::size_t at = step_ - 1; at < words * step_; at += step_) {
    distance += std::popcount(words_[at] ^ words_[at + lag]);
  }
  return distance;
}

std::optional<std::size_t> RestartSearch::find(double chance) const {
  const std::size_t words = std::min(kMostWords, words_.size() / 4 / step_);
  if (words == 0) return std::nullopt;
  const std::size_t lags = words_.size() - words * step_;
  const auto bits = static_cast<double>(words * kWordBits);
  double usual = 0;
  for (std::size_t index = 1; index <= kLagsForUsual; ++index) {
    usual += distance_at((index * lags - 1) / kLagsForUsual + 1, words) / bits / kLagsForUsual;
  }
  if (usual == 0) return std::nullopt;

  const double independent = bits / static_cast<double>(std::min(taken_bits_, kDependentBits));
  for (std::size_t lag = 1; lag <= lags; ++lag) {
    if (distance_at(lag, 1) > kWordBits / 4) continue;
    const double share = distance_at(lag, words) / bits;
    if (share > usual / 4) continue;
    const double differing = share * independent;
    if (boost::math::ibetac(differing + 1, independent - differing, usual) * lags < chance)
      return lag;
  }
  return std::nullopt;
}

}  // namespace pufstation::chips
