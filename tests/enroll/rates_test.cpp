#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "host/base/random.hpp"
#include "host/bits/challenges.hpp"
#include "host/enroll/policy.hpp"
#include "host/enroll/screening.hpp"
#include "host/enroll/survey.hpp"
#include "sim/physics/catalog.hpp"

namespace pufstation::enroll {
namespace {

TEST(DistanceLaw, IsBinomialForIndependentBits) {
  const DistanceLaw law({.mean = 0.5}, 256);
  EXPECT_NEAR(law.at_most(1) / 0x1p-256, 257, 1e-7);
  EXPECT_NEAR(law.more_than(253) / 0x1p-256, 1 + 256 + 256 * 255 / 2.0, 1e-5);
}

TEST(DistanceLaw, IsUniformAtACorrelationOfOneThird) {
  const DistanceLaw law({.mean = 0.5, .correlation = 1.0 / 3}, 99);
  EXPECT_NEAR(law.at_most(9), 0.1, 1e-12);
  EXPECT_NEAR(law.more_than(69), 0.3, 1e-12);
}

TEST(DistanceLaw, GivesCopiedBitsNoCredit) {
  EXPECT_NEAR(DistanceLaw({.mean = 0.5, .clustering = 4}, 256).at_most(0) / 0x1p-64, 1, 1e-9);
}

TEST(Plan, NeedsOneFairBitForEachHalvingWhenThereIsNoNoise) {
  const Plan plan = plan_attempt({.mean = 0}, std::array{Spread{}}, 1, {.false_accept = 0x1.1p-64});
  EXPECT_TRUE(plan.meets_targets);
  EXPECT_EQ(plan.challenges, 64);
  EXPECT_EQ(plan.most_differing, 0);
}

TEST(Plan, ReportsTheRateThatCanBeReached) {
  const std::array alike{Spread{.mean = 0.4, .correlation = 0.05}};
  const Plan best = plan_attempt({.mean = 0.05}, alike, 1, {});
  ASSERT_FALSE(best.meets_targets);
  EXPECT_TRUE(
      plan_attempt({.mean = 0.05}, alike, 1, {.false_accept = best.false_accept}).meets_targets);
  EXPECT_FALSE(plan_attempt({.mean = 0.05}, alike, 1, {.false_accept = best.false_accept / 2})
                   .meets_targets);
}

TEST(Evidence, OneChipCannotVouchForAnEarlyDelay) {
  const PufSpec puf = sim::specify_puf("hbn", {});
  const std::array survey{Responses(survey_length(puf), 256)};
  const auto is_possible = [&](std::uint32_t delay) {
    Policy policy(weigh_evidence({.puf = puf, .delays = {delay}}, survey), 256, {});
    return policy.plan_for({.measured_bits = 65536, .ones = 0.5}).meets_targets;
  };
  EXPECT_TRUE(is_possible(8));
  EXPECT_FALSE(is_possible(3));
}

Readouts measure(const PufSpec& puf, std::uint32_t chip, const BitMatrix& challenges,
                 std::uint32_t rounds) {
  const std::array delays{puf.default_delay};
  const std::size_t size = bytes_for(puf.response_bits);
  Readouts readouts;
  for (std::uint32_t round = 0; round < rounds; ++round) {
    BitMatrix responses(challenges.rows(), puf.response_bits);
    sim::make_chip(puf, {.number = chip})
        ->measure({.challenges = challenges.bytes(),
                   .count = challenges.rows(),
                   .delays = delays,
                   .noise_seed = round},
                  {{.response_bytes = size}, responses.bytes()});
    readouts.rounds.emplace_back(responses);
  }
  return readouts;
}

class Observed {
 public:
  explicit Observed(std::size_t challenges) : challenges_(challenges) {}

  // Cuts two sequences of responses into attempts.
  void add(const Responses& enrolled, const Responses& answers, std::size_t most_differing) {
    Responses one(challenges_, enrolled.width());
    Responses other = one;
    for (std::size_t first = 0; first + challenges_ <= enrolled.count(); first += challenges_) {
      one.copy_from(enrolled.bytes(), first, 0, challenges_);
      other.copy_from(answers.bytes(), first, 0, challenges_);
      accepted_ += hamming_distance(one.bytes(), other.bytes()) <= most_differing ? 1 : 0;
      attempts_ += 1;
    }
  }
  double accepted() const { return accepted_ / attempts_; }

 private:
  std::size_t challenges_;
  double accepted_ = 0;
  double attempts_ = 0;
};

struct Design {
  std::string puf;
  std::uint32_t bits;
  std::size_t challenges;
  double rate;
};

class RatesOf : public testing::TestWithParam<Design> {};

// The model is fitted to one set of chips and challenges, and judged on others.
TEST_P(RatesOf, SimulatedAttemptsStayWithinTheirTargets) {
  constexpr std::uint32_t kChips = 100;
  const Targets targets{
      .false_accept = GetParam().rate, .false_reject = GetParam().rate, .drift = 0};
  const PufSpec puf = sim::specify_puf(GetParam().puf, {.bits = GetParam().bits});
  const BitMatrix challenges =
      make_challenges({.count = GetParam().challenges, .bits = puf.challenge_bits, .seed = 5});
  std::vector<Responses> surveys;
  std::vector<Responses> strangers;
  for (std::uint32_t chip = 0; chip < kChips; ++chip) {
    surveys.push_back(measure(puf, chip, survey_challenges(puf), 1).rounds[0]);
    strangers.push_back(measure(puf, kChips + chip, challenges, 1).rounds[0]);
  }
  Responses guess;
  majority(strangers, guess);
  Policy policy(weigh_evidence({.puf = puf}, surveys), puf.response_bits, targets);

  double false_rejects = 0;
  double false_accepts = 0;
  double lucky_guesses = 0;
  for (std::uint32_t chip = 0; chip < kChips; ++chip) {
    const Readouts own = measure(puf, chip, challenges, 3);
    const Plan& plan = policy.plan_for(screen(own).figures);
    ASSERT_TRUE(plan.meets_targets);
    const auto accepted = [&](std::span<const Responses> answers) {
      Observed observed(plan.challenges);
      for (const Responses& answer : answers)
        observed.add(own.rounds[0], answer, plan.most_differing);
      return observed.accepted();
    };
    false_rejects += (1 - accepted({&own.rounds[2], 1})) / kChips;
    false_accepts += accepted(std::span(strangers).subspan(chip / 10 * 10, 10)) / kChips;
    lucky_guesses += accepted({&guess, 1}) / kChips;
  }
  EXPECT_LE(false_rejects, targets.false_reject);
  EXPECT_LE(false_accepts, targets.false_accept);
  EXPECT_LE(lucky_guesses, targets.false_accept);
  // Nor is the model so cautious that nothing was put to the test.
  EXPECT_GT(std::max(false_accepts, lucky_guesses), targets.false_accept / 20);
}

INSTANTIATE_TEST_SUITE_P(
    Enroll, RatesOf,
    testing::Values(Design{"hbn", 256, 400, 0.02}, Design{"hbn", 37, 1500, 0.002},
                    Design{"arbiter", 64, 16000, 0.002}, Design{"br", 64, 16000, 0.002},
                    Design{"ro", 16, 16000, 0.002}),
    [](const auto& named) { return named.param.puf + std::to_string(named.param.bits); });

}  // namespace
}  // namespace pufstation::enroll
