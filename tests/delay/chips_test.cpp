// Simulated chips against closed forms.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "host/base/error.hpp"
#include "host/bits/challenges.hpp"
#include "sim/physics/catalog.hpp"
#include "sim/physics/delay/noise.hpp"

namespace pufstation::sim {
namespace {

constexpr const char* kDesigns[] = {"arbiter", "br", "ff-arbiter", "interpose", "ro"};

struct Measured {
  Bytes responses;  // 0 or 1, by challenge and then round
  std::vector<std::uint32_t> outvoted;
  std::uint32_t unsettled = 0;

  double ones() const { return std::reduce(responses.begin(), responses.end(), 0.0) / size(); }
  double size() const { return static_cast<double>(responses.size()); }
  double distance(const Measured& other) const {
    return static_cast<double>(hamming_distance(responses, other.responses)) / size();
  }
};

Measured measure(const PufSpec& puf, const ChipConditions& conditions, Query query = {}) {
  const BitMatrix challenges =
      make_challenges({.count = 4096, .bits = puf.challenge_bits, .seed = 1});
  if (query.challenges.empty()) {
    if (query.count == 0) query.count = challenges.rows();
    query.challenges = challenges.bytes(query.first_index, query.count);
  }
  const ReadoutLayout layout{1, query.rounds, 1, 2};
  Bytes bytes(query.count * layout.challenge_bytes());
  Measured result{.unsettled = make_chip(puf, conditions)->measure(query, {layout, bytes})};
  for (std::size_t at = 0; at < bytes.size(); at += layout.readout_bytes()) {
    result.responses.push_back(bytes[at] >> 7);
    result.outvoted.push_back(bytes[at + 1] + 256 * bytes[at + 2]);
  }
  return result;
}

// The mean distance from the noise-free responses at room temperature.
double error_rate(const PufSpec& puf, ChipConditions conditions, const Query& query = {}) {
  constexpr std::uint32_t kChips = 60;
  double sum = 0;
  for (conditions.number = 0; conditions.number < kChips; ++conditions.number) {
    sum += measure(puf, conditions, query)
               .distance(measure(puf, {.number = conditions.number, .noise = 0}));
  }
  return sum / kChips;
}

TEST(NormalPool, HasTheMomentsOfAStandardNormal) {
  std::array<double, 5> moments{};
  for (const float normal : normal_pool().first(kNormalPoolSize)) {
    for (int order = 1; order <= 4; ++order) moments[order] += std::pow(normal, order);
  }
  EXPECT_NEAR(moments[1] / kNormalPoolSize, 0, 1e-6);
  EXPECT_NEAR(moments[2] / kNormalPoolSize, 1, 1e-3);
  EXPECT_NEAR(moments[4] / kNormalPoolSize, 3, 1e-2);
}

TEST(Chips, OneEvaluationErrsAsTheClosedFormSays) {
  const double expected = std::atan(0.1) / std::numbers::pi;
  for (const char* name : {"arbiter", "br", "ro"}) {
    EXPECT_NEAR(error_rate(specify_puf(name, {}), {}), expected, 0.002) << name;
  }
  EXPECT_NEAR(error_rate(specify_puf("ff-arbiter", {.loops = "0"}), {}), expected, 0.002);
  EXPECT_NEAR(error_rate(specify_puf("arbiter", {.xor_width = 4}), {}),
              (1 - std::pow(1 - 2 * expected, 4)) / 2, 0.004);
}

TEST(Chips, VotingActsAsTheMedianOfTheNoise) {
  const double noise = 0.1 * std::sqrt(std::numbers::pi / 2 / 99);
  EXPECT_NEAR(error_rate(specify_puf("arbiter", {}), {}, {.votes = 99}),
              std::atan(noise) / std::numbers::pi, 0.0005);
}

TEST(Chips, AReadoutIsTheMajorityOfItsEvaluationsAndATieGoesToTheFirst) {
  for (const char* name : kDesigns) {
    const PufSpec puf = specify_puf(name, {});
    const Measured single = measure(puf, {.noise = 5}, {.rounds = 8});
    const Measured voted = measure(puf, {.noise = 5}, {.votes = 4, .rounds = 2});
    for (std::size_t at = 0; at < voted.responses.size(); ++at) {
      const std::uint8_t* votes = &single.responses[4 * at];
      const int ones = std::accumulate(votes, votes + 4, 0);
      ASSERT_EQ(voted.responses[at], ones == 2 ? votes[0] : int{ones > 2}) << name;
      ASSERT_EQ(voted.outvoted[at], std::min(ones, 4 - ones)) << name;
    }
  }
}

TEST(Chips, ReadoutsDependNeitherOnTheCutNorOnTheInstructionSet) {
  for (const char* name : kDesigns) {
    const PufSpec puf = specify_puf(name, {.bits = 70});
    const Measured whole = measure(puf, {}, {.count = 300, .votes = 5});
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      const Measured part = measure(puf, {}, {.count = 199, .votes = 5, .first_index = 101});
      hwy::SetSupportedTargetsForTest(0);
      EXPECT_TRUE(std::ranges::equal(part.responses, std::span(whole.responses).last(199))) << name;
      EXPECT_TRUE(std::ranges::equal(part.outvoted, std::span(whole.outvoted).last(199))) << name;
    }
  }
}

TEST(Chips, DifferFromEachOtherAndBetweenFleets) {
  for (const char* name : kDesigns) {
    const PufSpec puf = specify_puf(name, {});
    const Measured first = measure(puf, {.noise = 0});
    EXPECT_NEAR(first.distance(measure(puf, {.number = 1, .noise = 0})), 0.5, 0.15) << name;
    EXPECT_NEAR(first.distance(measure(puf, {.fleet_seed = 2, .noise = 0})), 0.5, 0.15) << name;
  }
}

TEST(Chips, AWideXorIsMadeOfTheSameChainsAsANarrowOne) {
  for (const char* name : {"arbiter", "br", "ff-arbiter", "interpose"}) {
    Bytes combined(4096);
    for (std::uint32_t chain = 0; chain < 3; ++chain) {
      const Measured alone = measure(specify_puf(name, {}), {.noise = 0}, {.first_chain = chain});
      std::ranges::transform(combined, alone.responses, combined.begin(), std::bit_xor());
    }
    EXPECT_EQ(measure(specify_puf(name, {.xor_width = 3}), {.noise = 0}).responses, combined);
  }
}

TEST(Chips, TuningRemovesAPlantedSkew) {
  const PufSpec puf = specify_puf("arbiter", {.xor_width = 2});
  const ChipConditions skewed{.noise = 0, .skew = 6};
  const Tuning tuning = {-12, 12};
  EXPECT_LT(measure(specify_puf("arbiter", {}), skewed).ones(), 0.3);
  EXPECT_EQ(measure(puf, skewed, {.tuning = tuning}).responses,
            measure(puf, {.noise = 0}).responses);
}

TEST(Chips, TemperatureMovesTheDelays) {
  for (const char* name : {"arbiter", "br", "ro"}) {
    EXPECT_NEAR(error_rate(specify_puf(name, {}), {.noise = 0, .temperature = 85}),
                std::atan(0.12) / std::numbers::pi, 0.003)
        << name;
  }
}

TEST(Chips, RingsNeedTimeToSettle) {
  const PufSpec puf = specify_puf("br", {});
  EXPECT_EQ(measure(puf, {}, {.votes = 9}).unsettled, 0);
  const double share = std::erf(std::exp(-2.0) / std::numbers::sqrt2);
  for (const double noise : {0, 1}) {
    const Measured hurried = measure(puf, {.noise = noise}, {.votes = 9, .settle_cycles = 8});
    EXPECT_NEAR(hurried.unsettled / (9 * hurried.size()), share, 0.03);
  }
}

TEST(Chips, SwappingTwoOscillatorsInvertsTheResponseAndOneTiesWithItself) {
  const BitMatrix all =
      make_challenges({.kind = ChallengePlan::Kind::kCounter, .count = 256, .bits = 8});
  const Bytes table =
      measure(specify_puf("ro", {.bits = 8}), {.noise = 0}, {all.bytes(), all.rows()}).responses;
  for (std::size_t first = 0; first < 16; ++first) {
    for (std::size_t second = 0; second < 16; ++second) {
      EXPECT_EQ(table[16 * first + second] + table[16 * second + first], first == second ? 2 : 1);
    }
  }
  EXPECT_THROW(specify_puf("ro", {.bits = 7}), BadInput);
}

}  // namespace
}  // namespace pufstation::sim
