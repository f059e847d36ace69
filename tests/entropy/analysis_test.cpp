#include "host/analysis/entropy/analysis.hpp"

#include <gmock/gmock.h>

#include "host/analysis/entropy/binary.hpp"
#include "host/analysis/entropy/planner.hpp"
#include "host/base/error.hpp"
#include "tests/entropy/sources.hpp"

namespace pufstation::entropy {
namespace {

using testing::Contains;
using testing::HasSubstr;

Analysis analyzed(const Fleet& fleet, const Choice& choice = {}) {
  Progress progress;
  return analyze(fleet, choice, progress);
}

TEST(Analysis, FindsAMarkovChainsConditionalEntropy) {
  const Analysis result = analyzed(markov_fleet({218, 120, 64}, 0.2));
  EXPECT_NEAR(result.rates.first_order.per_bit->value, 1, 0.001);
  EXPECT_NEAR(*result.average_rate, 1, 0.001);
  for (const std::size_t order : {2, 3, 4}) {
    EXPECT_NEAR(*result.curves.by_order[order - 1].conditional, binary_entropy(0.2), 0.015);
  }
  // The bits of one response are independent, and so are the chips.
  EXPECT_NEAR(*result.curves.by_width[7].normalized, 1, 0.002);
  EXPECT_NEAR(*result.usable->as_in_paper, 10 / (0.9 * (1 - binary_entropy(0.2))), 2);
}

TEST(Analysis, IsNotMisledByARunWhoseStartIsUnlikeTheRest) {
  for (const bool starts_fair : {true, false}) {
    Random random(1);
    const MemoryFleet fleet = make_fleet({40, 1200, 64}, [&](auto, auto challenge, const auto&...) {
      return random.uniform() < ((challenge < 150) == starts_fair ? 0.5 : 0.1);
    });
    const Analysis result = analyzed(fleet, {.sample = 128});
    const double truth = std::lerp(binary_entropy(0.1), 1, starts_fair ? 0.125 : 0.875);
    EXPECT_LT(result.rates.first_order.interval->low, truth);
    EXPECT_GT(result.rates.first_order.interval->high, truth);
    EXPECT_NEAR(*result.curves.by_order[0].normalized, result.rates.first_order.per_bit->value,
                0.02);
    EXPECT_THAT(result.cautions, testing::Not(Contains(HasSubstr("true entropy rate is lower"))));
  }
}

TEST(Analysis, SeesBitsCopiedWithinAResponseOnlyInWideSymbols) {
  const MemoryFleet fleet =
      make_fleet({218, 200, 16}, [](auto board, auto challenge, auto, const auto&) {
        return derive_seed(1, board, challenge) % 2 == 1;
      });
  const Analysis result = analyzed(fleet, {.order = 2, .width = 4});
  EXPECT_NEAR(result.rates.first_order.per_bit->value, 1, 0.003);
  EXPECT_NEAR(result.rates.chosen.per_bit->value, 0.25, 0.01);
  EXPECT_NEAR(*result.average_rate, 0.25, 0.01);
  EXPECT_NEAR(*result.curves.by_width[7].normalized, 1.0 / 8, 0.01);
}

TEST(Analysis, SeesCopiedChipsAcrossChips) {
  const MemoryFleet fleet =
      make_fleet({40, 500, 16}, [](auto board, auto challenge, auto at, const auto&) {
        return derive_seed(1, board / 2, challenge, at) % 2 == 1;
      });
  const AcrossChips across = *analyzed(fleet, {.order = 4}).curves.across_chips;
  EXPECT_NEAR(*across.first_order.normalized, 1, 0.002);
  EXPECT_NEAR(*across.chosen.normalized, 0.5, 0.005);
  EXPECT_NEAR(*across.chosen.conditional, 0, 0.02);
}

TEST(Analysis, MinEntropyIsThatOfTheCommonerBit) {
  const MemoryFleet fleet = make_fleet({12, 9, 3}, [](auto board, auto, auto at, const auto&) {
    return board < 3 * at;  // shares of 0, 1/4 and 1/2
  });
  EXPECT_NEAR(analyzed(fleet).rates.min_entropy, (0 - std::log2(0.75) + 1) / 3, 1e-12);
}

TEST(Analysis, GivesOnlyRawBitsWhereItCouldNotSeeStructure) {
  const MemoryFleet stuck = make_fleet({218, 32, 16}, [](const auto&...) { return true; });
  const MemoryFleet few = markov_fleet({8, 200, 16}, 0.1);
  const MemoryFleet brief = biased_fleet({218, 30, 1}, 0.5);
  for (const auto& [fleet, choice] : {std::pair(&stuck, Choice{Method::kPmlKnown, 4}),
                                      {&stuck, {Method::kWy, 16}},
                                      {&few, {Method::kCdmDber, 10}},
                                      {&brief, {}}}) {
    const Analysis result = analyzed(*fleet, choice);
    EXPECT_TRUE(result.rates.chosen.bits);
    EXPECT_FALSE(result.rates.chosen.per_bit);
    EXPECT_FALSE(result.usable);
    EXPECT_THAT(result.cautions, Contains(HasSubstr("No entropy rate")));
  }
}

TEST(Analysis, DerivesNoSecurityFigureFromAnUndersampledPlugIn) {
  const Analysis result = analyzed(markov_fleet({218, 100, 16}, 0.3), {Method::kMle, 10});
  EXPECT_GT(result.rates.chosen.per_bit->value, 0.94);  // the truth is 0.893
  EXPECT_FALSE(result.rates.chosen.is_sound());
  EXPECT_FALSE(result.rates.chosen.interval);
}

TEST(Analysis, BracketsTheTruthWithAHandfulOfBoards) {
  for (const std::size_t boards : {2, 3, 5, 7}) {
    for (const double ones : {0.5, 0.32, 0.1, 0.02}) {
      const Rate rate = analyzed(biased_fleet({boards, 200, 256}, ones)).rates.first_order;
      EXPECT_FALSE(rate.is_sound());
      EXPECT_LE(rate.interval->low, binary_entropy(ones)) << boards << " boards, " << ones;
      EXPECT_GE(rate.interval->high, binary_entropy(ones)) << boards << " boards, " << ones;
    }
  }
}

TEST(Analysis, EveryFigureIsFiniteOrAbsentOnOddFleets) {
  Random random(7);
  for (int trial = 0; trial < 160; ++trial) {
    const Size size{2 + random.below(trial % 5 == 0 ? 40 : 6), 1 + random.below(40),
                    1 + random.below(trial % 3 == 0 ? 2 : 20)};
    Choice choice{estimators::kMethods[trial % 8]};
    choice.width = 1 + random.below(std::min<std::size_t>(size.width, 4));
    if (random.below(2) == 0)
      choice.order = 1 + random.below(std::min<std::size_t>(size.challenges, 4));
    const double ones = std::array{0.0, 0.01, 0.5, 1.0}[random.below(4)];
    const Analysis result = analyzed(biased_fleet(size, ones, trial), choice);

    double sum = result.rates.min_entropy + result.average_rate.value_or(0);
    for (const Rate& rate : {result.rates.chosen, result.rates.first_order}) {
      sum += rate.bits.value_or(0) + rate.per_bit.value_or(Figure{}).value;
      sum += rate.interval ? std::sqrt(rate.interval->high - rate.interval->low) : 0;
      EXPECT_TRUE(!rate.is_sound() || (rate.per_bit && rate.interval)) << trial;
    }
    for (const SizePoint& point : result.curves.by_width) sum += point.conditional.value_or(0);
    EXPECT_TRUE(std::isfinite(sum)) << trial;
  }
}

TEST(Analysis, RefusesWhatCannotBeCut) {
  const MemoryFleet fleet = biased_fleet({20, 5, 4}, 0.5);
  EXPECT_THROW(analyzed(biased_fleet({1, 50, 4}, 0.5)), BadInput);
  EXPECT_THROW(analyzed(fleet, {.order = 6}), BadInput);
  EXPECT_THROW(analyzed(fleet, {.width = 5}), BadInput);
  EXPECT_THROW(analyzed(fleet, {.order = 5, .width = 4}), BadInput);
  EXPECT_THROW(analyzed(fleet, {.order = 3, .sample = 2}), BadInput);
}

TEST(Convergence, ThePlugInIsStillRisingWhereCdmIsClose) {
  Progress progress;
  const std::array methods = {Method::kMle, Method::kCdmDber};
  const Convergence result =
      converge(biased_fleet({218, 64, 64}, 0.5), {.order = 8}, methods, progress);
  EXPECT_NEAR(*result.curves[0].points.back().estimate, 7.048 / 8, 0.002);
  EXPECT_NEAR(*result.curves[0].points.front().estimate, 1.0 / 8, 0.002);
  EXPECT_FALSE(result.curves[0].settled_at);
  EXPECT_NEAR(*result.curves[1].points.back().estimate, 7.922 / 8, 0.002);
}

TEST(Convergence, SettlesEarlyOnSingleBits) {
  Progress progress;
  const std::array methods = {Method::kMle};
  const Convergence result =
      converge(biased_fleet({218, 64, 64}, 0.5), {.order = 1}, methods, progress);
  // The bias is 1 / (2 M ln 2), which is within 1 % of that at 218 from 54.5 boards on.
  EXPECT_THAT(*result.curves[0].settled_at, testing::AllOf(testing::Ge(54U), testing::Le(77U)));
}

TEST(Planner, MatchesMillersFormulaForThePlugIn) {
  Progress progress;
  const Plan plan = plan_boards(Method::kMle, {.symbol_bits = 4}, 0.02, progress);
  EXPECT_NEAR(*plan.boards_needed, 15 / (2 * 0.02 * std::log(2)), 40);
}

TEST(Planner, NeedsFarFewerBoardsWithCdm) {
  Progress progress;
  const Source source{.symbol_bits = 10, .ones = 0.5};
  // With 218 boards CDM gives 9.851 bits.
  EXPECT_NEAR(*plan_boards(Method::kCdmDber, source, 0.149, progress).boards_needed, 218, 20);
  EXPECT_GT(*plan_boards(Method::kMle, source, 0.149, progress).boards_needed, 4000U);
}

TEST(Planner, ResolvesABiasFarBelowTheScatterOfOneEstimate) {
  Progress progress;
  const Plan plan = plan_boards(Method::kMle, {3, 0.2}, 0.001, progress);
  EXPECT_NEAR(*plan.boards_needed, 7 / (2 * 0.001 * std::log(2)), 400);
}

TEST(Planner, DrawsBiasedBits) {
  Progress progress;
  const Plan plan = plan_boards(Method::kMillerMadow, {3, 0.1}, 0.01, progress);
  EXPECT_NEAR(*plan.points.back().estimate, 3 * binary_entropy(0.1), 0.01);
}

}  // namespace
}  // namespace pufstation::entropy
