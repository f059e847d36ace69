#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "host/analysis/estimators/estimator.hpp"
#include "host/analysis/estimators/minimax.hpp"
#include "host/base/random.hpp"

namespace pufstation::estimators {
namespace {

using Samples = std::vector<std::uint32_t>;

std::optional<double> estimate(Method method, std::uint32_t bits, const Samples& samples,
                               Quadrature quadrature = Quadrature::kFull) {
  const auto count = static_cast<std::uint32_t>(samples.size());
  return make_estimator({method, count, bits, quadrature})->estimate(profile_of(samples));
}

// The first bit is 1 with probability `start`; each further one differs with probability `change`.
Samples chain(Random& random, std::size_t count, std::uint32_t bits, double start, double change) {
  Samples samples(count);
  for (std::uint32_t& sample : samples) {
    bool bit = random.uniform() < start;
    for (std::uint32_t at = 0; at < bits; ++at) {
      sample = sample << 1 | static_cast<std::uint32_t>(bit);
      bit ^= random.uniform() < change;
    }
  }
  return samples;
}

TEST(Estimators, MatchTheirAuthorsPrograms) {
  const auto reference = nlohmann::json::parse(std::ifstream("tests/data/entropy/estimators.json"));
  ASSERT_EQ(reference["cases"].size(), 43U);
  for (const auto& example : reference["cases"]) {
    for (const Method method : kMethods) {
      const std::string name(name_of(method));
      SCOPED_TRACE(example["name"].get<std::string>() + " " + name);
      const auto bits = estimate(method, example["symbol_bits"], example["samples"]);
      const auto& expected = example["bits"][name];
      ASSERT_EQ(bits.has_value(), !expected.is_null());
      if (!bits) continue;
      const auto& tolerance = reference["tolerance"][name];
      EXPECT_NEAR(*bits, expected.get<double>(),
                  std::max(tolerance["abs"].get<double>(),
                           tolerance["rel"].get<double>() * expected.get<double>()));
    }
  }
}

TEST(Minimax, HasThePublishedErrors) {
  EXPECT_NEAR(minimax_polynomial(1)[0], 0.5 / std::exp(1.0), 1e-15);
  EXPECT_NEAR(minimax_polynomial(2)[0], 5.2819178134870e-2, 1e-15);
  EXPECT_NEAR(minimax_polynomial(8)[0], 3.5264506762650e-3, 1e-16);
  EXPECT_NEAR(minimax_polynomial(17)[0], 7.8414193457123e-4, 1e-16);
}

TEST(Minimax, ErrorFallsWithTheSquareOfTheDegreeUpToThatOf32BitSymbols) {
  for (const std::uint32_t degree : {22, 28, 35}) {
    EXPECT_NEAR(minimax_polynomial(degree)[0] * degree * degree, 0.2268, 0.0003);
  }
}

TEST(Cdm, ShortQuadratureStaysWithinATenThousandthPerBitOfTheFullOne) {
  Random random(1);
  for (const std::uint32_t count : {2, 3, 8, 40, 218, 2000}) {
    for (const std::uint32_t bits : {2, 3, 5, 8, 10, 13, 16}) {
      for (const double start : {0.5, 0.02}) {
        for (const double change : {0.5, 0.3, 0.1, 0.02, 0.002, 0.98}) {
          const Samples samples = chain(random, count, bits, start, change);
          for (const Method method : {Method::kCdmDber, Method::kCdmDsyn}) {
            EXPECT_NEAR(*estimate(method, bits, samples, Quadrature::kShort),
                        *estimate(method, bits, samples), 1e-4 * bits)
                << count << " samples of " << bits << " bits, " << start << ", " << change;
          }
        }
      }
    }
  }
}

TEST(Estimators, GiveTheSameMeanInBulkHoweverLittleTheyMayRemember) {
  for (const Method method : kMethods) {
    Random random(2);
    const auto bulk = make_estimator({method, 50, 6, Quadrature::kShort, 4096});
    Tally together;
    Tally apart;
    for (int column = 0; column < 300; ++column) {
      const Samples samples = chain(random, 50, 6, random.uniform(), random.uniform() / 2);
      bulk->add(profile_of(samples), together);
      apart.add(estimate(method, 6, samples, Quadrature::kShort));
    }
    bulk->flush(together);
    EXPECT_EQ(together.undefined(), apart.undefined());
    EXPECT_NEAR(*together.mean(), *apart.mean(), 1e-10) << name_of(method);
  }
}

TEST(Estimators, IgnoreTheInversionOfAllBits) {
  Random random(3);
  Samples samples = chain(random, 100, 7, 0.2, 0.2);
  Samples inverted = samples;
  for (std::uint32_t& sample : inverted) sample ^= 127;
  for (const Method method : kMethods) {
    EXPECT_NEAR(*estimate(method, 7, samples), *estimate(method, 7, inverted), 1e-9);
  }
}

TEST(Estimators, ApproachTheTruthOnAMillionSamples) {
  Random random(4);
  const std::vector<Term> profile = profile_of(chain(random, 1'000'000, 8, 0.5, 0.25));
  const double truth = 1 + 7 * (2 - 0.75 * std::log2(3));
  for (const Method method : kMethods) {
    EXPECT_NEAR(*make_estimator({method, 1'000'000, 8})->estimate(profile), truth, 0.01);
  }
}

TEST(Cdm, IsTheSameOnEveryInstructionSet) {
  Random random(5);
  const Samples samples = chain(random, 218, 10, 0.5, 0.3);
  const auto expected = estimate(Method::kCdmDber, 10, samples);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(estimate(Method::kCdmDber, 10, samples), expected) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Estimators, NameTheirKnownOverstatements) {
  EXPECT_TRUE(overstates({Method::kPmlKnown, 100000, 1}));
  EXPECT_TRUE(overstates({Method::kWy, 218, 16}));
  EXPECT_FALSE(overstates({Method::kWy, 218, 10}));
  EXPECT_FALSE(overstates({Method::kCdmDber, 218, 16}));
}

}  // namespace
}  // namespace pufstation::estimators
