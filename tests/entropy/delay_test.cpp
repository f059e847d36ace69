#include "host/analysis/entropy/delay.hpp"

#include <gmock/gmock.h>

#include "host/analysis/entropy/binary.hpp"
#include "tests/entropy/sources.hpp"

namespace pufstation::entropy {
namespace {

using testing::ElementsAre;

struct Tap {
  double ones;
  double voted_error;
};

std::pair<std::vector<DelayPoint>, DelayChoice> sweep(std::size_t boards, std::vector<Tap> taps) {
  const Size size{boards, 120, 64};
  Progress progress;
  RateMeter meter(biased_fleet(size, 0).shape(), {.order = 1}, progress);
  std::vector<DelayPoint> points;
  for (std::uint32_t delay = 1; delay <= taps.size(); ++delay) {
    const Tap& tap = taps[delay - 1];
    points.push_back(
        make_delay_point(delay, meter.measure(biased_fleet(size, tap.ones, delay), "", progress),
                         std::vector(boards, tap.voted_error), meter.jackknife(), size.width));
  }
  return {points, *choose_delay(points, meter.jackknife())};
}

TEST(Delay, TheBestHasTheMostEntropyLeftAfterCorrection) {
  for (const std::size_t boards : {2, 5, 40}) {
    const auto [points, choice] = sweep(boards, {{0.05, 0}, {0.4, 0.005}, {0.5, 0.1}});
    EXPECT_EQ(choice.best, 2U);
    EXPECT_THAT(choice.tied, ElementsAre());
    EXPECT_FALSE(choice.at_edge);
    const double truth = binary_entropy(0.4) - binary_entropy(0.005);
    EXPECT_LT(points[1].net_rate_interval->low, truth);
    EXPECT_GT(points[1].net_rate_interval->high, truth);
  }
}

TEST(Delay, EqualDelaysAreTiedAndAnEdgeIsNoticed) {
  const DelayChoice choice = sweep(40, {{0.4, 0.01}, {0.1, 0.01}, {0.4, 0.01}}).second;
  EXPECT_TRUE(choice.at_edge);
  EXPECT_THAT(choice.tied, ElementsAre(4 - choice.best));
}

TEST(Delay, RefinesAroundTheBestWithinTheTaps) {
  using Delays = std::vector<std::uint32_t>;
  EXPECT_THAT(delays_to_refine(8, Delays{11}, Delays{7, 8, 9, 11}, 20), ElementsAre(7, 8, 9, 11));
  EXPECT_THAT(delays_to_refine(8, {}, Delays{5, 8, 11}, 20), ElementsAre(6, 7, 8, 9, 10));
  EXPECT_THAT(delays_to_refine(1, {}, Delays{1, 2}, 20), ElementsAre(1, 2));
  EXPECT_THAT(delays_to_refine(20, {}, Delays{19, 20}, 20), ElementsAre(19, 20));
  EXPECT_THAT(delays_to_refine(17, {}, Delays{16, 17}, 20), ElementsAre(16, 17, 18, 19, 20));
}

TEST(Jackknife, GivesStudentsIntervalForAMean) {
  const Jackknife jackknife(5);
  const Interval interval =
      jackknife.interval(jackknife.of_mean({1, 2, 3, 4, 5}, [](double mean) { return mean; }));
  EXPECT_NEAR(interval.low, 3 - 2.776445 * std::sqrt(2.5 / 5), 1e-5);
  EXPECT_NEAR(interval.high, 3 + 2.776445 * std::sqrt(2.5 / 5), 1e-5);
}

TEST(Jackknife, LeavesEveryBoardOutOnce) {
  for (const std::size_t boards : {3, 10, 11, 218}) {
    std::vector<std::size_t> kept(boards);
    const Jackknife jackknife(boards);
    for (const Window& window : jackknife.windows()) {
      for (std::size_t at = 0; at < window.count; ++at) ++kept[(window.first + at) % boards];
    }
    EXPECT_LT(std::ranges::max(kept), jackknife.windows().size());
  }
}

}  // namespace
}  // namespace pufstation::entropy
