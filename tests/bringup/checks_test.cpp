#include "host/bringup/checks.hpp"

#include <gmock/gmock.h>

#include "host/bits/challenges.hpp"

namespace pufstation::bringup {
namespace {

using testing::HasSubstr;

BitMatrix random_rows(std::size_t count, std::size_t bits, std::uint64_t seed) {
  return make_challenges({.count = count, .bits = bits, .seed = seed});
}

// Two rounds that differ in the share `noise` of their bits.
Readouts readouts(const BitMatrix& rows, double noise = 0) {
  Readouts both{.rounds = {Responses(rows), Responses(rows)}};
  const auto flips = static_cast<std::size_t>(noise * rows.rows() * rows.width());
  for (std::size_t at = 0; at < flips; ++at) {
    const std::size_t row = at / rows.width();
    both.rounds[1].set(row, at % rows.width(), !rows.bit(row, at % rows.width()));
  }
  return both;
}

Readouts one_bit_with_ones(std::size_t ones_of_100, double noise = 0) {
  BitMatrix rows(100, 1);
  for (std::size_t row = 0; row < ones_of_100; ++row) set_bit(rows.row(row), 0, true);
  return readouts(rows, noise);
}

TEST(Checks, AnyLossFailsTheLink) {
  EXPECT_EQ(check_link({}, 1024).verdict, Verdict::kPass);
  EXPECT_EQ(check_link({.retries = 1}, 1024).verdict, Verdict::kFail);
  EXPECT_EQ(check_link({.overruns = 1}, 1024).verdict, Verdict::kFail);
}

TEST(Checks, OneMovedBitFailsTheFixedPoints) {
  std::vector taps(3, readouts(BitMatrix::from_strings({"000000000000", "111111111111"})));
  EXPECT_EQ(check_fixed_points(taps).verdict, Verdict::kPass);
  taps[1].rounds[1].set(1, 11, false);
  EXPECT_EQ(check_fixed_points(taps).verdict, Verdict::kFail);
  EXPECT_THAT(check_fixed_points(taps).finding, HasSubstr("taps 2"));
}

TEST(Checks, NamesStuckBitsAndChains) {
  BitMatrix rows = random_rows(64, 256, 1);
  EXPECT_EQ(check_stuck_bits(std::vector{readouts(rows)}, false).verdict, Verdict::kPass);
  for (std::size_t row = 0; row < rows.rows(); ++row) set_bit(rows.row(row), 199, true);
  EXPECT_EQ(check_stuck_bits(std::vector{readouts(rows)}, false).finding,
            "bits that never change: 200");

  const Check chains =
      check_stuck_bits(std::vector{one_bit_with_ones(50), one_bit_with_ones(0)}, true);
  EXPECT_EQ(chains.verdict, Verdict::kFail);
  EXPECT_EQ(chains.finding, "chains that never change: 2");
  EXPECT_THAT(chains.advice, HasSubstr("calibrate"));
}

TEST(Checks, BiasAndNoiseAreThoseOfTheWorstChain) {
  const Readouts good = one_bit_with_ones(45, 0.04);
  EXPECT_EQ(check_bias(std::vector{good, good}, true).verdict, Verdict::kPass);
  EXPECT_EQ(check_bias(std::vector{good, one_bit_with_ones(90)}, true).verdict, Verdict::kWarn);
  EXPECT_EQ(check_noise(std::vector{good, good}).verdict, Verdict::kPass);
  EXPECT_EQ(check_noise(std::vector{good, one_bit_with_ones(50, 0.2)}).verdict, Verdict::kWarn);
  EXPECT_EQ(check_noise(std::vector{good, one_bit_with_ones(50, 0.5)}).verdict, Verdict::kFail);
}

TEST(Checks, TheTapsMustSpanOrderAndChaos) {
  const BitMatrix challenges = random_rows(16, 256, 1);
  const BitMatrix responses = random_rows(16, 256, 2);
  const auto verdict = [&](const BitMatrix& rows, double first, double last) {
    const std::vector taps = {readouts(rows, first), readouts(rows, last)};
    return check_noise_against_delay(taps, challenges).verdict;
  };
  EXPECT_EQ(verdict(responses, 0.01, 0.4), Verdict::kPass);
  EXPECT_EQ(verdict(responses, 0.01, 0.02), Verdict::kWarn);
  EXPECT_EQ(verdict(responses, 0.4, 0.4), Verdict::kFail);
  EXPECT_EQ(verdict(challenges, 0, 0), Verdict::kFail);
}

TEST(Checks, WarnsOfRingsThatDoNotSettle) {
  EXPECT_EQ(check_settling(1, 1000).verdict, Verdict::kPass);
  EXPECT_EQ(check_settling(200, 1000).verdict, Verdict::kWarn);
}

}  // namespace
}  // namespace pufstation::bringup
