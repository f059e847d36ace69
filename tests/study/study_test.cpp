#include "sim/study/study.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numbers>

#include "sim/physics/catalog.hpp"
#include "sim/study/paper_tables.hpp"

namespace pufstation::sim {
namespace {

ChallengePlan flips(std::size_t bases, std::size_t bits = 64) {
  return {ChallengePlan::Kind::kFlip, bases, bits, 1};
}

Population noise_free(const PufSpec& puf, std::size_t instances) {
  return {.settings = {.puf = puf}, .conditions = {.noise = 0}, .instances = instances};
}

TEST(PaperTables, FlipCountsEqualPypufsExactly) {
  const auto paper = nlohmann::json::parse(std::ifstream("tests/data/pypuf/paper-instances.json"));
  const GroupedBases bases = paper_challenges(100'000);
  EXPECT_EQ(to_bit_string(bases.front().row(0), kPaperBits),
            paper["first_challenge"].get<std::string>());
  ASSERT_EQ(paper["rows"].size(), 3);
  for (const nlohmann::json& row : paper["rows"]) {
    const PaperFamily& family =
        *std::ranges::find(paper_families(), row["family"].get<std::string>(), &PaperFamily::name);
    const DrawModel draw = [&](std::size_t number) { return family.instance(row["size"], number); };
    Progress progress;
    nlohmann::json counts;
    for (const bitflip::FlipCounts& instance : count_flips(draw, 0, 10, bases, 1, progress)) {
      nlohmann::json& totals = counts.emplace_back();
      for (std::size_t at = 0; at < kPaperBits; ++at) totals.push_back(instance.total(at));
    }
    EXPECT_EQ(counts, row["flip_counts"]) << family.name;
  }
}

// At 10 bits all flip sets touch, at 24 some do, at 70 none.
TEST(Study, TheShortCutEqualsMeasuringEveryChallenge) {
  for (const char* name : {"arbiter", "br", "ff-arbiter", "interpose"}) {
    for (const std::uint32_t bits : {10, 24, 70}) {
      const Population population = noise_free(specify_puf(name, {bits, 3}), 66);
      Progress progress;
      const ChipFleet fleet(population, make_challenges(flips(500, bits)), progress);
      const bitflip::Scores expected =
          analyze(fleet, index_pairs(bitflip::ChallengeWords(fleet), progress), {}, progress)
              .scores;
      const bitflip::Scores found = study(population, flips(500, bits), progress).scores;
      for (std::size_t board = 0; board < population.instances; ++board) {
        ASSERT_EQ(found.boards[board].flip_probability, expected.boards[board].flip_probability);
      }
      EXPECT_EQ(found.mean_i2o1.interval->low, expected.mean_i2o1.interval->low) << name << bits;
    }
  }
}

// If a share v of a sum's variance changes sign, its sign changes with chance 2 arcsin(sqrt v) /
// pi.
double xor_flip_chance(double share, std::uint32_t chains) {
  return (1 - std::pow(1 - 4 * std::asin(std::sqrt(share)) / std::numbers::pi, chains)) / 2;
}

TEST(Study, MeanFlipProbabilitiesFollowTheClosedForms) {
  Progress progress;
  for (const std::uint32_t chains : {1, 4}) {
    const auto positions = [&](const char* name) {
      const PufSpec puf = specify_puf(name, {.xor_width = chains});
      return study(noise_free(puf, 2000), flips(1000), progress).scores.positions;
    };
    const auto arbiter = positions("arbiter");
    const auto ring = positions("br");
    for (std::size_t at = 0; at < 64; ++at) {
      EXPECT_NEAR(arbiter[at].mean.value, xor_flip_chance((at + 0.25) / 63.5, chains), 0.008);
      EXPECT_NEAR(ring[at].mean.value, xor_flip_chance(1.0 / 65, chains), 0.008);
    }
  }
}

TEST(Study, SampledNoiseSensitivityOfARingFollowsTheClosedForm) {
  double expected = 0;
  for (std::size_t flipped = 0; flipped <= 64; ++flipped) {
    expected += bitflip::binomial_chance(flipped, 64, 0.1) * xor_flip_chance(flipped / 65.0, 1);
  }
  Progress progress;
  const Population rings = noise_free(specify_puf("br", {}), 100);
  EXPECT_NEAR(sample_noise_sensitivity(rings, flips(5000), 0.1, progress).value, expected, 0.004);
  EXPECT_EQ(sample_noise_sensitivity(rings, flips(100), 0, progress).value, 0);
}

TEST(Study, AHundredBasesShowTheNoiseSensitivityOfRareFlips) {
  double expected = 0;
  for (std::size_t flipped = 0; flipped <= 64; ++flipped) {
    expected += bitflip::binomial_chance(flipped, 64, 1e-5) * xor_flip_chance(flipped / 65.0, 1);
  }
  Progress progress;
  const Population rings = noise_free(specify_puf("br", {}), 100);
  EXPECT_NEAR(sample_noise_sensitivity(rings, flips(100), 1e-5, progress).value, expected,
              0.2 * expected);
}

}  // namespace
}  // namespace pufstation::sim
