#include "host/bits/random_challenges.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>

#include "host/base/error.hpp"
#include "host/base/random.hpp"

namespace pufstation {
namespace {

// Below this chance that any pair is too close, comparing all pairs is less sure than the bound.
constexpr double kNegligibleChance = 1e-15;
constexpr double kLeastAcceptance = 1e-3;
constexpr std::size_t kMostAttempts = 100'000;
constexpr std::size_t kMostCompared = 500'000;

// Open addressing: a node for each of millions of words would cost ten times the memory and time.
class SeenWords {
 public:
  explicit SeenWords(std::size_t most) : slots_(std::bit_ceil(most + most / 2 + 1)) {}

  bool insert(ByteSpan row) {
    std::uint64_t word = 0;
    std::memcpy(&word, row.data(), row.size());
    word |= std::uint64_t{1} << 56;  // the 64th position is unused, so no word is an empty slot
    for (std::size_t at = scramble(word);; ++at) {
      std::uint64_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == word) return false;
      if (slot == 0) {
        slot = word;
        return true;
      }
    }
  }
  void clear() { std::ranges::fill(slots_, 0); }

 private:
  std::vector<std::uint64_t> slots_;
};

void draw(Random& random, BitMatrix& words, std::size_t index) {
  random.fill(words.row(index));
  clear_padding(words.row(index), words.width());
}

void draw_distinct(Random& random, BitMatrix& words) {
  const std::size_t existing = std::size_t{1} << words.width();
  SeenWords seen(std::min(words.rows(), existing));
  for (std::size_t index = 0; index < words.rows(); ++index) {
    if (index % existing == 0) seen.clear();
    do {
      draw(random, words, index);
    } while (!seen.insert(words.row(index)));
  }
}

bool is_far_from_earlier(const BitMatrix& words, std::size_t index, std::size_t distance) {
  for (std::size_t earlier = 0; earlier < index; ++earlier) {
    if (hamming_distance(words.row(earlier), words.row(index)) < distance) return false;
  }
  return true;
}

bool needs_comparing(std::size_t count, std::size_t bits, std::size_t distance) {
  const auto words = static_cast<double>(count);
  return words * (words - 1) / 2 * chance_closer_than(bits, distance) > kNegligibleChance;
}

bool is_within_reach(std::size_t count, std::size_t bits, std::size_t distance) {
  if (!needs_comparing(count, bits, distance)) return true;
  const double far = 1 - chance_closer_than(bits, distance);
  return count <= kMostCompared && std::pow(far, count - 1) >= kLeastAcceptance;
}

void draw_apart(Random& random, BitMatrix& words, std::size_t distance, Progress& progress) {
  progress.begin("spacing challenges", words.rows());
  for (std::size_t index = 0; index < words.rows(); ++index) {
    std::size_t attempts = 0;
    do {
      if (++attempts > kMostAttempts) {
        throw BadInput("only {} random challenges fit {} bits apart; lower --min-distance", index,
                       distance);
      }
      draw(random, words, index);
    } while (!is_far_from_earlier(words, index, distance));
    progress.advance();
  }
}

}  // namespace

double chance_closer_than(std::size_t bits, std::size_t distance) {
  if (distance > bits) return 1;
  double log_term = -static_cast<double>(bits) * std::numbers::ln2;
  double chance = 0;
  for (std::size_t differing = 0; differing < distance; ++differing) {
    chance += std::exp(log_term);
    log_term +=
        std::log(static_cast<double>(bits - differing) / static_cast<double>(differing + 1));
  }
  return std::min(chance, 1.0);
}

BitMatrix random_challenges(std::size_t count, std::size_t bits, std::size_t min_distance,
                            std::uint64_t seed, Progress& progress) {
  if (min_distance > bits || !is_within_reach(count, bits, min_distance)) {
    std::size_t reachable = std::min(min_distance, bits);
    while (!is_within_reach(count, bits, reachable)) --reachable;
    throw BadInput(
        "{} random {}-bit challenges cannot be kept {} bits apart; take fewer, or --min-distance "
        "{}",
        count, bits, min_distance, reachable);
  }
  Random random(seed);
  BitMatrix words(count, bits);
  if (needs_comparing(count, bits, min_distance)) {
    draw_apart(random, words, min_distance, progress);
  } else if (bits < 64) {
    draw_distinct(random, words);
  } else {
    for (std::size_t index = 0; index < count; ++index) draw(random, words, index);
  }
  return words;
}

}  // namespace pufstation
