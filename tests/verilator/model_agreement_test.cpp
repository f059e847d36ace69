// A Verilator board votes in RTL and a model board in C++, over the same physics.
#include <gtest/gtest.h>

#include <cmath>

#include "sim/model/model_board.hpp"
#include "sim/physics/catalog.hpp"
#include "sim/verilator/verilator_board.hpp"
#include "tests/verilator/conversation.hpp"

namespace pufstation::test {
namespace {

using sim::specify_puf;

Reply expect_identical_without_noise(const Settings& settings, std::uint16_t count,
                                     const Tuning& tuning = {}) {
  SCOPED_TRACE(settings.puf.description);
  const sim::ChipConditions quiet{.fleet_seed = 5, .number = 3, .noise = 0};
  const Bytes request = measure(7, settings, count, tuning);
  Reply from_rtl = ask(*sim::make_verilator_board(settings.puf, quiet, 1), request);
  EXPECT_EQ(from_rtl.type, wire::kFrameReadouts);
  EXPECT_EQ(from_rtl, ask(*sim::make_model_board(settings.puf, quiet, 2), request));
  return from_rtl;
}

TEST(WithoutNoise, HbnReadoutsAreIdenticalInBothWirings) {
  for (const char* wiring : {"regular", "self"}) {
    const PufSpec puf = specify_puf("hbn", {.wiring = wiring});
    expect_identical_without_noise({.puf = puf, .votes = 1, .delays = {8}}, 62);
    expect_identical_without_noise({.puf = puf, .votes = 4, .rounds = 3, .delays = {1, 8, 20}}, 9);
  }
}

TEST(WithoutNoise, ReadoutsAreIdenticalWhenOneChallengeOutgrowsABatch) {
  const PufSpec puf = specify_puf("hbn", {});
  expect_identical_without_noise({.puf = puf, .votes = 2100, .rounds = 2, .delays = {2, 3}}, 2);
}

TEST(WithoutNoise, DelayPufReadoutsAreIdenticalAtEveryXorWidth) {
  for (const char* name : {"arbiter", "br"}) {
    for (std::uint32_t width = 1; width <= 8; ++width) {
      const PufSpec puf = specify_puf(name, {.xor_width = width});
      expect_identical_without_noise({.puf = puf, .votes = width, .rounds = 2}, 248);
    }
  }
  expect_identical_without_noise({.puf = specify_puf("ro", {}), .votes = 3}, 992);
}

TEST(WithoutNoise, TuningAndTheChoiceOfChainsReachTheFabric) {
  const Settings settings{.puf = specify_puf("arbiter", {.xor_width = 2}), .first_chain = 6};
  const Reply plain = expect_identical_without_noise(settings, 200);
  EXPECT_EQ(expect_identical_without_noise(settings, 200, {31, 0, 0, 0, 0, -31}), plain);
  EXPECT_NE(expect_identical_without_noise(settings, 200, {0, 0, 0, 0, 0, 0, 0, -9}), plain);
  EXPECT_NE(expect_identical_without_noise({.puf = settings.puf}, 200), plain);
}

TEST(WithoutNoise, FewerRingsSettleInLessTime) {
  const auto unsettled = [](std::uint32_t settle_cycles) {
    const Reply reply = expect_identical_without_noise(
        {.puf = specify_puf("br", {}), .votes = 5, .settle_cycles = settle_cycles}, 248);
    return link::load<std::uint32_t>(reply.body, reply.body.size() - 4);
  };
  EXPECT_GT(unsettled(1), unsettled(0));
  EXPECT_GT(unsettled(1), unsettled(60'000));
}

// Of each challenge: outvoted bits, and bits in which its two rounds differ.
struct Noisiness {
  std::vector<double> outvoted;
  std::vector<double> differing;
};

Noisiness noisiness(link::Transport& board, const Settings& settings, std::uint16_t count,
                    std::uint32_t requests) {
  const ReadoutLayout layout =
      link::MeasureRequest::from(settings, {}).layout(settings.puf.response_bits);
  Noisiness found;
  for (std::uint32_t sequence = 0; sequence < requests; ++sequence) {
    Reply reply = ask(board, measure(sequence, settings, count));
    const ReadoutTable table{layout, reply.body};
    for (std::size_t challenge = 0; challenge < count; ++challenge) {
      const std::size_t count_at = layout.offset(challenge, 0, 0) + layout.response_bytes;
      const std::uint64_t mask = (std::uint64_t{1} << 8 * layout.count_bytes) - 1;
      found.outvoted.push_back(link::load<std::uint32_t>(reply.body, count_at) & mask);
      found.differing.push_back(
          hamming_distance(table.response(challenge, 0, 0), table.response(challenge, 0, 1)));
    }
  }
  return found;
}

// A paired test, as challenges differ far more than noise does.
void expect_same_mean(const std::vector<double>& first, const std::vector<double>& second) {
  double total = 0;
  double difference = 0;
  double variance = 0;
  for (std::size_t at = 0; at < first.size(); ++at) {
    total += first[at];
    difference += first[at] - second[at];
    variance += std::pow(first[at] - second[at], 2);
  }
  const double tolerance = 4 * std::sqrt(variance);
  EXPECT_LT(std::abs(difference), tolerance);
  EXPECT_LT(tolerance, 0.25 * total) << "too few readouts to tell";
}

TEST(WithNoise, OutvotedBitsAndVotedErrorsHaveTheSameMeans) {
  for (const char* name : {"arbiter", "br", "ro", "hbn"}) {
    SCOPED_TRACE(name);
    const PufSpec puf = specify_puf(name, {});
    const Settings settings{.puf = puf, .votes = 6, .rounds = 2, .delays = {puf.default_delay}};
    const std::uint16_t count = 1984 / bytes_for(puf.challenge_bits);
    const std::uint32_t requests = puf.response_bits == 1 ? 40'000 / count : 8;
    const Noisiness rtl =
        noisiness(*sim::make_verilator_board(puf, {}, 1), settings, count, requests);
    const Noisiness model =
        noisiness(*sim::make_model_board(puf, {}, 2), settings, count, requests);
    expect_same_mean(rtl.outvoted, model.outvoted);
    expect_same_mean(rtl.differing, model.differing);
  }
}

}  // namespace
}  // namespace pufstation::test
