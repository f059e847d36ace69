// Do the intervals hold the truth as often as they claim? With PUFSTATION_TRIALS=200 this prints
// the table of docs/entropy.md.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "host/analysis/entropy/binary.hpp"
#include "host/analysis/entropy/usable.hpp"
#include "tests/entropy/sources.hpp"

namespace pufstation::entropy {
namespace {

// With its true H_{k,1} per bit.
struct Known {
  MemoryFleet fleet;
  double rate;
};

Known fair(Size size, std::uint32_t /*order*/, std::uint64_t seed) {
  return {biased_fleet(size, 0.5, seed), 1};
}

Known biased(Size size, std::uint32_t /*order*/, std::uint64_t seed) {
  return {biased_fleet(size, 0.32, seed), binary_entropy(0.32)};
}

// Independent bits whose bias depends on the position and the challenge, as in an HBN.
Known unevenly_biased(Size size, std::uint32_t /*order*/, std::uint64_t seed) {
  constexpr std::array kOnes = {0.1, 0.3, 0.45, 0.5, 0.5, 0.6, 0.7, 0.8};
  Random random(seed);
  double rate = 0;
  for (const double ones : kOnes) rate += binary_entropy(ones) / kOnes.size();
  return {make_fleet(size,
                     [&](auto, auto challenge, auto position, const auto&) {
                       return random.uniform() <
                              kOnes[(position + challenge * (position / 8)) % kOnes.size()];
                     }),
          rate};
}

Known markov(Size size, std::uint32_t order, std::uint64_t seed) {
  return {markov_fleet(size, 0.2, seed), (1 + (order - 1) * binary_entropy(0.2)) / order};
}

// Every second response repeats the one before.
Known copied_bits(Size size, std::uint32_t order, std::uint64_t seed) {
  Random random(seed);
  return {make_fleet(size,
                     [&](auto, auto challenge, auto position, const Responses& so_far) {
                       return challenge % 2 == 1 ? so_far.bit(challenge - 1, position)
                                                 : random.uniform() < 0.5;
                     }),
          std::ceil(order / 2.0) / order};
}

// Every board is one of 13 chips.
Known copied_chips(Size size, std::uint32_t order, std::uint64_t seed) {
  constexpr std::size_t kOriginals = 13;
  const auto bit_of = [&](std::size_t chip, std::size_t challenge, std::size_t position) {
    return derive_seed(seed, chip, challenge, position) % 2 == 1;
  };
  const MemoryFleet originals = make_fleet(
      {kOriginals, size.challenges, size.width},
      [&](auto chip, auto challenge, auto at, const auto&) { return bit_of(chip, challenge, at); });
  Progress progress;
  Control plug_in(Method::kMle, kOriginals);
  const Survey all = survey(originals, {Method::kMle, {order}, {{0, kOriginals}}}, progress)[0];
  return {make_fleet(size,
                     [&](auto board, auto challenge, auto at, const auto&) {
                       return bit_of(derive_seed(seed, board) % kOriginals, challenge, at);
                     }),
          response_bits_of(all, {order}, 1, plug_in)->value};
}

struct Source {
  const char* name;
  Known (*make)(Size, std::uint32_t, std::uint64_t);
  bool independent;
};

constexpr std::array<Source, 6> kSources = {{{"fair", fair, true},
                                             {"biased", biased, true},
                                             {"unevenly biased", unevenly_biased, true},
                                             {"Markov", markov, false},
                                             {"copied bits", copied_bits, false},
                                             {"copied chips", copied_chips, false}}};

class Coverage : public testing::TestWithParam<std::size_t> {};

TEST_P(Coverage, IntervalsHoldTheTruthAndIndependentBitsShowNoDrop) {
  const char* asked = std::getenv("PUFSTATION_TRIALS");
  const int trials = asked != nullptr ? std::stoi(asked) : 24;
  const Size size{GetParam(), 60, asked != nullptr ? 256U : 32U};
  Progress progress;
  RateMeter meter(fair(size, 1, 0).fleet.shape(), {}, progress);
  for (const Source& source : kSources) {
    double truth = 0;
    double bias = 0;
    double squares = 0;
    double width = 0;
    int covered = 0;
    int drops = 0;
    for (int trial = 0; trial < trials; ++trial) {
      const Known known = source.make(size, meter.symbols().order, 100 + trial);
      const Rates rates = meter.measure(known.fleet, "", progress);
      const Interval interval = *rates.chosen.interval;
      truth += known.rate / trials;
      bias += (rates.chosen.per_bit->value - known.rate) / trials;
      squares += std::pow(rates.chosen.per_bit->value - known.rate, 2) / trials;
      width += (interval.high - interval.low) / trials;
      covered += interval.low <= known.rate && known.rate <= interval.high ? 1 : 0;
      const auto usable = usable_responses(rates, meter.jackknife(), size.width);
      drops += usable && usable->linear_fall ? 1 : 0;
    }
    fmt::print("| {} | {} | {} | {:.4f} | {:+.4f} | {:.4f} | {:.0f} % |\n", size.boards,
               meter.symbols().order, source.name, truth, bias, width, 100.0 * covered / trials);
    // Over three standard errors below 95 % would be no accident.
    EXPECT_GE(covered, 0.95 * trials - 3 * std::sqrt(0.05 * trials)) << source.name;
    // An interval from 0 to 1 would hold the truth too. It cannot always be as narrow as the error:
    // on uneven bits the estimate passes through the truth while it is still moving with the
    // boards.
    EXPECT_LT(width, std::max(8 * std::sqrt(squares), source.make == unevenly_biased ? 0.05 : 0))
        << source.name;
    if (source.independent) {
      EXPECT_LE(drops, 0.025 * trials + 2) << source.name;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Boards, Coverage, testing::Values(8, 40, 218));

}  // namespace
}  // namespace pufstation::entropy
