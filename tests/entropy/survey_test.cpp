#include "host/analysis/entropy/survey.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "tests/entropy/sources.hpp"

namespace pufstation::entropy {
namespace {

// A column at a time, a bit at a time, with positions in their own order.
Survey slow_survey(const Fleet& fleet, Method method, Symbols symbols, Window window) {
  const FleetShape& shape = fleet.shape();
  std::vector<Responses> boards(window.count);
  for (std::size_t at = 0; at < window.count; ++at) {
    fleet.read_reference((window.first + at) % shape.boards, 0, shape.challenges, boards[at]);
  }
  const auto estimator =
      estimators::make_estimator({method, static_cast<std::uint32_t>(window.count), symbols.bits(),
                                  estimators::Quadrature::kShort});
  Survey result{.ones = std::vector<std::uint64_t>(window.count + 1)};
  for (std::size_t first = 0; first < shape.challenges; ++first) {
    for (std::size_t position = 0; position < shape.response_bits; ++position) {
      ++result.ones[std::ranges::count_if(
          boards, [&](const Responses& board) { return board.bit(first, position); })];
      if (first % symbols.order != 0 || first + symbols.order > shape.challenges) continue;
      if (position % symbols.width != 0 || symbols.bits() == 1) continue;
      std::vector<std::uint32_t> samples;
      for (const Responses& board : boards) {
        std::uint32_t& symbol = samples.emplace_back();
        for (std::size_t bit = 0; bit < symbols.bits(); ++bit) {
          symbol =
              2 * symbol + board.bit(first + bit / symbols.width, position + bit % symbols.width);
        }
      }
      result.whole.add(estimator->estimate(estimators::profile_of(samples)));
    }
  }
  return result;
}

void expect_as_slow_survey(const Fleet& fleet, const SurveyPlan& plan) {
  Progress progress;
  const std::vector<Survey> found = survey(fleet, plan, progress);
  for (std::size_t at = 0; at < found.size(); ++at) {
    const Survey expected = slow_survey(fleet, plan.method, plan.symbols, plan.windows[at]);
    EXPECT_EQ(found[at].ones, expected.ones);
    EXPECT_EQ(found[at].whole.columns(), expected.whole.columns());
    EXPECT_EQ(found[at].whole.undefined(), expected.whole.undefined());
    EXPECT_NEAR(found[at].whole.mean().value_or(0), expected.whole.mean().value_or(0), 1e-9);
  }
}

TEST(Survey, AgreesWithASlowCountOnRandomShapes) {
  Random random(1);
  for (int trial = 0; trial < 96; ++trial) {
    const Method method = estimators::kMethods[trial % 8];
    const std::array<std::size_t, 6> widths = {1, 3, 8, 37, 64, 520};
    Size size{2 + random.below(trial % 3 == 0 ? 300 : 70), 0, widths[random.below(widths.size())]};
    Symbols symbols{static_cast<std::uint32_t>(1 + random.below(16))};
    // Shuffling cannot matter where one symbol takes the whole response.
    if (size.width * symbols.order <= kMostSymbolBits) symbols.width = size.width;
    size.challenges = symbols.order + random.below(5000 / size.width);
    SCOPED_TRACE(testing::Message() << "trial " << trial);
    const Window part{random.below(size.boards), 1 + random.below(size.boards)};
    expect_as_slow_survey(markov_fleet(size, random.uniform() / 2, trial),
                          {method, symbols, {{0, size.boards}, part}});
  }
}

TEST(Survey, KeepsGroupsWholeAcrossSlabs) {
  // 4 MB make a slab, and seven challenges a group.
  const MemoryFleet fleet =
      make_fleet({70, 600, 1024}, [](auto board, auto challenge, auto position, const auto&) {
        return scramble(board << 32 | challenge / 7 << 16 | position) % 2 == 1;
      });
  Progress progress;
  const Survey found = survey(fleet, {Method::kMle, {7, 1}, {{0, 70}}}, progress)[0];
  EXPECT_EQ(found.whole.columns(), 600U / 7 * 1024);
  EXPECT_NEAR(*found.whole.mean(), 0.99, 0.005);  // one bit, copied seven times
}

TEST(Survey, ShufflesPositionsAndKeepsTheRestAsANarrowSymbol) {
  // Of five positions the first two are equal, which a tenth of all pairs finds.
  Random random(2);
  const MemoryFleet fleet =
      make_fleet({400, 4000, 5}, [&](auto, auto challenge, auto position, const Responses& so_far) {
        return position == 1 ? so_far.bit(challenge, 0) : random.uniform() < 0.5;
      });
  Progress progress;
  const Survey found =
      survey(fleet, {Method::kMillerMadow, {1, 2}, {{0, 400}}, 1 << 20}, progress)[0];
  EXPECT_NEAR(*found.whole.mean(), 1.9, 0.02);
  EXPECT_NEAR(*found.narrow.mean(), 1, 0.001);
  EXPECT_EQ(found.whole.columns(), 2 * found.narrow.columns());
}

TEST(Survey, IsTheSameAtAnyThreadCountAndOnEveryInstructionSet) {
  const MemoryFleet fleet = markov_fleet({100, 200, 100}, 0.3);
  const auto run = [&](int threads) {
    Progress progress;
    const Survey found = tbb::task_arena(threads).execute([&] {
      return survey(fleet, {Method::kCdmDber, {3, 3}, {{0, 100}}}, progress)[0];
    });
    return std::tuple(found.ones, found.whole.mean(), found.narrow.mean());
  };
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 5);
  const auto expected = run(1);
  EXPECT_EQ(run(5), expected);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(run(2), expected) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace pufstation::entropy
