#include "host/bits/random_challenges.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>

#include "host/base/error.hpp"
#include "host/base/random.hpp"
#include "host/bits/byte_text.hpp"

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
    if (row.size() <= sizeof word) {
      std::memcpy(&word, row.data(), row.size());
    } else {
      word = std::hash<std::string_view>()(as_text(row));
    }
    word |= std::uint64_t{1} << 56;  // the 64th position: set, so that no word is an empty slot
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

// Words padded to whole machine words, for comparing each new one with all earlier ones.
class DistantWords {
 public:
  DistantWords(std::size_t bits, std::size_t distance)
      : size_((bits + 63) / 64), distance_(distance) {}

  void add(ByteSpan row) {
    words_.resize(words_.size() + size_);
    std::memcpy(&words_[words_.size() - size_], row.data(), row.size());
  }

  bool insert(ByteSpan row) {
    add(row);
    if (size_ == 1 ? last_is_apart<1>() : last_is_apart<0>()) return true;
    words_.resize(words_.size() - size_);
    return false;
  }

 private:
  // Inlined into the drawing loop, this runs slower.
  template <std::size_t kKnownSize>
  [[gnu::noinline]] bool last_is_apart() const {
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
};

// Draws each row again until it is admitted.
template <class Admits>
void draw_rows(BitMatrix& words, std::size_t distance, const RandomSource& fill, Admits admits) {
  for (std::size_t index = 0; index < words.rows(); ++index) {
    std::size_t attempts = 0;
    do {
      if (distance > 0 && ++attempts > kMostAttempts) {
        throw BadInput("only {} random challenges fit {} bits apart; lower --min-distance", index,
                       distance);
      }
      fill(words.row(index));
      clear_padding(words.row(index), words.width());
    } while (!admits(words.row(index)));
  }
}

void draw_distinct(BitMatrix& words, const BitMatrix& taken, std::size_t distance,
                   const RandomSource& fill) {
  const std::size_t existing = words.width() < 64 ? std::size_t{1} << words.width() : SIZE_MAX;
  SeenWords seen(std::min(taken.rows() + words.rows(), existing));
  std::size_t held = 0;
  const auto admits = [&](ByteSpan row) {
    if (!seen.insert(row)) return false;
    if (++held % existing == 0 && distance == 0) seen.clear();
    return true;
  };
  for (std::size_t row = 0; row < taken.rows(); ++row) admits(taken.row(row));
  draw_rows(words, distance, fill, admits);
}

void draw_apart(BitMatrix& words, const BitMatrix& taken, std::size_t distance,
                const RandomSource& fill, Progress& progress) {
  progress.begin("spacing challenges", words.rows());
  DistantWords earlier(words.width(), distance);
  for (std::size_t row = 0; row < taken.rows(); ++row) earlier.add(taken.row(row));
  draw_rows(words, distance, fill, [&](ByteSpan row) {
    const bool is_apart = earlier.insert(row);
    progress.advance(is_apart ? 1 : 0);
    return is_apart;
  });
}

bool is_within_reach(std::size_t count, std::size_t bits, std::size_t distance) {
  if (!needs_comparing(bits, distance, pairs_to_compare(0, count))) return true;
  const double far = 1 - chance_closer_than(bits, distance);
  return count <= kMostCompared && std::pow(far, count - 1) >= kLeastAcceptance;
}

// Gilbert's bound: the earlier words cannot rule out all others, wherever they fall.
bool is_sure_to_fit(std::size_t count, std::size_t bits, std::size_t distance) {
  return static_cast<double>(count - 1) * chance_closer_than(bits, distance) <=
         1 - kLeastAcceptance;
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

double pairs_to_compare(std::size_t taken, std::size_t count) {
  const auto words = static_cast<double>(count);
  return words * (static_cast<double>(taken) + (words - 1) / 2);
}

bool needs_comparing(std::size_t bits, std::size_t distance, double pairs) {
  return pairs * chance_closer_than(bits, distance) > kNegligibleChance;
}

BitMatrix draw_spaced(const BitMatrix& taken, std::size_t count, std::size_t distance,
                      const RandomSource& fill, Progress& progress) {
  BitMatrix words(count, taken.width());
  const bool may_be_near =
      needs_comparing(words.width(), distance, pairs_to_compare(taken.rows(), count));
  if (may_be_near && distance > 1) {
    draw_apart(words, taken, distance, fill, progress);
  } else if (may_be_near || words.width() < 64) {
    draw_distinct(words, taken, distance, fill);
  } else {
    draw_rows(words, distance, fill, [](ByteSpan) { return true; });
  }
  return words;
}

BitMatrix random_challenges(std::size_t count, std::size_t bits, std::size_t min_distance,
                            std::uint64_t seed, Progress& progress) {
  if (min_distance > bits || !is_within_reach(count, bits, min_distance)) {
    std::size_t reachable = std::min(min_distance, bits);
    while (!is_within_reach(count, bits, reachable) || !is_sure_to_fit(count, bits, reachable)) {
      --reachable;
    }
    throw BadInput(
        "{} random {}-bit challenges cannot be kept {} bits apart; take fewer, or --min-distance "
        "{}",
        count, bits, min_distance, reachable);
  }
  Random random(seed);
  return draw_spaced(
      BitMatrix(0, bits), count, min_distance,
      [&](std::span<std::uint8_t> row) { random.fill(row); }, progress);
}

}  // namespace pufstation
