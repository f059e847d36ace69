#include "host/analysis/entropy/symbol_counter.hpp"

#include <bit>
#include <cstring>
#include <utility>

namespace pufstation::entropy {
namespace {

// Unrolled, so that what belongs to each column stays in registers.
template <class Step>
void for_each_abreast(Step step) {
  [&]<std::size_t... kColumn>(std::index_sequence<kColumn...>) {
    (step(kColumn), ...);
  }(std::make_index_sequence<SymbolCounter::kAbreast>());
}

}  // namespace

SymbolCounter::SymbolCounter(const estimators::Setup& setup)
    : samples_(setup.samples),
      alphabet_(std::size_t{1} << setup.symbol_bits),
      estimator_(estimators::make_estimator(setup)),
      counters_(kAbreast * alphabet_) {
  if (const auto* sum = dynamic_cast<const estimators::SumOverSymbols*>(estimator_.get())) {
    offset_ = sum->offset();
    terms_ = {0};
    for (std::uint32_t count = 1; count <= samples_; ++count) {
      terms_.push_back(sum->term(count));
      steps_.push_back(terms_[count] - terms_[count - 1]);
    }
  } else {
    if (estimators::uses_weights(setup.method)) weights_ = setup.symbol_bits + 1;
    ranks_.resize(kAbreast * weights_ * (samples_ + 1));
    profile_.resize(samples_ + 1);
  }
}

void SymbolCounter::add_counts(std::span<const std::uint32_t> counts) {
  if (!terms_.empty()) {
    double bits = offset_;
    for (const std::uint32_t count : counts) bits += terms_[count];
    tally_.add(std::max(bits, 0.0));
    return;
  }
  std::size_t size = 0;
  for (std::uint32_t symbol = 0; symbol < counts.size(); ++symbol) {
    profile_[size] = {counts[symbol], 1, static_cast<std::uint32_t>(std::popcount(symbol))};
    size += counts[symbol] != 0 ? 1 : 0;
  }
  estimator_->add(std::span(profile_).first(size), tally_);
}

void SymbolCounter::add_samples(const Columns& columns, std::size_t wanted) {
  if (terms_.empty()) {
    build_profiles(columns, wanted);
  } else {
    add_up_terms(columns, wanted);
  }
  reset_counters(columns);
}

const estimators::Tally& SymbolCounter::finish() {
  estimator_->flush(tally_);
  return tally_;
}

void SymbolCounter::add_up_terms(const Columns& columns, std::size_t wanted) {
  std::array<double, kAbreast> sums{};
  std::array<std::uint16_t*, kAbreast> counters{};
  for_each_abreast([&](auto column) { counters[column] = &counters_[column * alphabet_]; });
  for (std::size_t at = 0; at < samples_; ++at) {
    for_each_abreast(
        [&](auto column) { sums[column] += steps_[counters[column][columns[column][at]]++]; });
  }
  for_each_abreast([&](auto column) {
    if (column < wanted) tally_.add(std::max(offset_ + sums[column], 0.0));
  });
}

void SymbolCounter::build_profiles(const Columns& columns, std::size_t wanted) {
  std::array<std::uint16_t*, kAbreast> counters{};
  std::array<std::uint16_t*, kAbreast> ranks{};
  for_each_abreast([&](auto column) {
    counters[column] = &counters_[column * alphabet_];
    ranks[column] = &ranks_[column * weights_ * (samples_ + 1)];
  });
  const std::size_t per_weight = weights_ == 1 ? 0 : samples_ + 1;
  for (std::size_t at = 0; at < samples_; ++at) {
    for_each_abreast([&](auto column) {
      const std::size_t symbol = columns[column][at];
      ++ranks[column][std::popcount(symbol) * per_weight + counters[column][symbol]++];
    });
  }
  for_each_abreast([&](auto column) {
    const estimators::Profile profile = take_profile(ranks[column]);
    if (column < wanted) estimator_->add(profile, tally_);
  });
}

// Leaves the ranks at zero.
estimators::Profile SymbolCounter::take_profile(std::uint16_t* ranks) {
  estimators::Term* next = profile_.data();
  for (std::uint32_t weight = 0; weight < weights_; ++weight, ranks += samples_ + 1) {
    std::uint32_t at_least = std::exchange(ranks[0], 0);
    for (std::uint32_t count = 1; at_least != 0; ++count) {
      const std::uint32_t more = std::exchange(ranks[count], 0);
      *next = {count, at_least - more, weight};
      next += at_least != more ? 1 : 0;
      at_least = more;
    }
  }
  return {profile_.data(), next};
}

void SymbolCounter::reset_counters(const Columns& columns) {
  constexpr std::size_t kClearedAtOnce = 16;
  if (alphabet_ <= kClearedAtOnce * samples_) {
    std::memset(counters_.data(), 0, std::span(counters_).size_bytes());
    return;
  }
  for (std::size_t at = 0; at < samples_; ++at) {
    for_each_abreast([&](auto column) { counters_[column * alphabet_ + columns[column][at]] = 0; });
  }
}

}  // namespace pufstation::entropy
