// The SIMD models against pypuf's instances and against the recurrences written out plainly.
#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <rapidcheck/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "host/base/error.hpp"
#include "host/bits/challenges.hpp"
#include "sim/physics/delay/feed_forward.hpp"
#include "sim/physics/delay/interpose.hpp"

namespace pufstation::sim {
namespace {

using Signs = std::vector<double>;
using Row = std::vector<double>;
using PlainModel = std::function<bool(const Signs&)>;

bool plain_arbiter(const WeightRows& rows, const Signs& signs) {
  bool response = false;
  for (const Row& row : rows) {
    double difference = 0;
    for (std::size_t at = 0; at < signs.size(); ++at) {
      difference = signs[at] * (difference + row[at]);
    }
    response ^= difference + row.back() < 0;
  }
  return response;
}

bool plain_ring(const WeightRows& rows, const Signs& signs) {
  bool response = false;
  for (const Row& row : rows) {
    response ^= std::inner_product(signs.begin(), signs.end(), row.begin(), row.back()) < 0;
  }
  return response;
}

bool plain_feed_forward(const Row& weights, const Loops& loops, const Signs& signs) {
  Row after = {0};
  auto next = signs.begin();
  for (std::uint32_t stage = 1; stage <= weights.size(); ++stage) {
    const auto loop = std::ranges::find(loops, stage, &Loop::feed);
    const double sign = loop == loops.end() ? *next++ : std::copysign(1, after[loop->tap]);
    after.push_back(sign * (after.back() + weights[stage - 1]));
  }
  return after.back() < 0;
}

// Near ties are what single precision gets wrong, so `crowded` makes them common.
WeightRows random_rows(Random& random, std::size_t chains, std::size_t length, bool crowded) {
  WeightRows rows(chains, Row(length));
  for (Row& row : rows) {
    for (double& weight : row) {
      weight = crowded ? 0.1 * std::round(4 * random.normal()) + 1e-7 * random.normal()
                       : random.normal();
    }
  }
  return rows;
}

Loops random_loops(Random& random, std::uint32_t bits, std::uint32_t count) {
  std::vector<std::uint32_t> feeds(bits + count - 1);
  std::iota(feeds.begin(), feeds.end(), 2);
  random.shuffle(feeds);
  Loops loops;
  for (const std::uint32_t feed : std::span(feeds).first(count)) {
    loops.push_back({static_cast<std::uint32_t>(1 + random.below(feed - 1)), feed});
  }
  return loops;
}

Slice responses_of(const DelayModel& model, const BitMatrix& challenges) {
  Tile tile;
  tile.load(challenges.bytes(), challenges.width(), model.terms());
  Slice responses = 0;
  model.evaluate(tile, {.responses = {&responses, 1}});
  return responses & tile.occupied();
}

std::vector<Slice> plain_flips(const PlainModel& plain, const BitMatrix& challenges) {
  std::vector<Slice> responses(challenges.width() + 1);
  for (std::size_t lane = 0; lane < challenges.rows(); ++lane) {
    for (std::size_t flipped = 0; flipped < responses.size(); ++flipped) {
      Signs signs(challenges.width());
      for (std::size_t at = 0; at < signs.size(); ++at) {
        signs[at] = challenges.bit(lane, at) != (at + 1 == flipped) ? -1 : 1;
      }
      responses[flipped] |= Slice{plain(signs)} << lane;
    }
  }
  return responses;
}

struct Case {
  std::uint32_t bits = *rc::gen::inRange(1, 80);
  std::uint32_t chains = *rc::gen::inRange(1, 6);
  bool crowded = *rc::gen::arbitrary<bool>();
  Random random{*rc::gen::arbitrary<std::uint64_t>()};

  WeightRows rows(std::size_t length) { return random_rows(random, chains, length, crowded); }

  void check(const ChainModel& model, const PlainModel& plain) {
    const BitMatrix challenges =
        make_challenges({.count = 1 + random.below(20), .bits = bits, .seed = random.next()});
    const std::vector<Slice> expected = plain_flips(plain, challenges);
    const std::size_t lane = random.below(kSliceLanes + 1 - challenges.rows());
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      Tile tile;
      tile.load(challenges.bytes(), bits, model.terms(), lane);
      std::vector<Slice> responses(bits + 1);
      model.evaluate_flips(tile, responses);
      for (Slice& slice : responses) slice = (slice & tile.occupied()) >> lane;
      const Slice alone = responses_of(model, challenges);
      hwy::SetSupportedTargetsForTest(0);
      RC_ASSERT(responses == expected);
      RC_ASSERT(crowded || alone == expected[0]);
    }
  }
};

RC_GTEST_PROP(Models, ArbiterFlipsAreExact, ()) {
  Case given;
  const WeightRows rows = given.rows(given.bits + 1);
  given.check(LinearChains(Terms::kParities, rows), std::bind_front(plain_arbiter, rows));
}

RC_GTEST_PROP(Models, RingFlipsAreExact, ()) {
  Case given;
  const WeightRows rows = given.rows(given.bits + 1);
  given.check(LinearChains(Terms::kSigns, rows), std::bind_front(plain_ring, rows));
}

RC_GTEST_PROP(Models, FeedForwardFlipsAreExactForAnyLoops, ()) {
  Case given;
  const Loops loops = random_loops(given.random, given.bits, given.random.below(10));
  const WeightRows rows = given.rows(given.bits + loops.size());
  std::vector<FeedForwardChain> chains;
  for (const Row& row : rows) chains.emplace_back(row, loops);
  given.check(FeedForwardChains(chains), [&](const Signs& signs) {
    const auto one = [&](const Row& row) { return plain_feed_forward(row, loops, signs); };
    return std::ranges::count_if(rows, one) % 2 == 1;
  });
}

RC_GTEST_PROP(Models, InterposeFlipsAreExact, ()) {
  Case given;
  const WeightRows upper = given.rows(given.bits + 1);
  const WeightRows lower = given.rows(given.bits + 2);
  given.check(Interpose(upper, lower), [&](Signs signs) {
    signs.insert(signs.begin() + given.bits / 2, plain_arbiter(upper, signs) ? -1 : 1);
    return plain_arbiter(lower, signs);
  });
}

std::unique_ptr<ChainModel> model_of(const nlohmann::json& instance) {
  const WeightRows rows = instance["weights"];
  if (instance["family"] != "ff_arbiter") {
    const Terms terms = instance["family"] == "xor_arbiter" ? Terms::kParities : Terms::kSigns;
    return std::make_unique<LinearChains>(terms, rows);
  }
  Loops loops;
  for (const nlohmann::json& loop : instance["loops"]) loops.push_back({loop[0], loop[1]});
  return std::make_unique<FeedForwardChains>(std::vector{FeedForwardChain(rows[0], loops)});
}

TEST(Models, MatchEveryPypufInstanceBitForBit) {
  const auto expected = nlohmann::json::parse(std::ifstream("tests/data/pypuf/expected.json"));
  ASSERT_EQ(expected["instances"].size(), 22);
  for (const auto& [name, instance] : expected["instances"].items()) {
    const auto challenges = BitMatrix::from_strings(expected["challenges"][instance["n"].dump()]);
    const Slice responses = responses_of(*model_of(instance), challenges);
    std::string text;
    for (std::size_t lane = 0; lane < challenges.rows(); ++lane) {
      text += ((responses >> lane) & 1) != 0 ? '1' : '0';
    }
    EXPECT_EQ(text, instance["responses"].get<std::string>()) << name;
  }
}

TEST(Loops, ArePlacedAsInThePaper) {
  EXPECT_EQ(format_loops(parse_loops("1/2", 64)), "2:65/2:35,33:66");
  EXPECT_EQ(evenly_placed_loops(64, 9).front(), (Loop{8, 17}));
  const Loops loops = evenly_placed_loops(64, 8);
  std::vector<std::uint32_t> ends;
  for (const Loop& loop : loops) {
    ends.insert(ends.end(),
                {position_at_stage(loops, loop.tap), position_at_stage(loops, loop.feed)});
  }
  const std::vector<std::uint32_t> published = {6,  15, 14, 22, 21, 29, 28, 36,
                                                35, 43, 42, 50, 49, 57, 56, 64};
  EXPECT_EQ(ends, published);
}

RC_GTEST_PROP(Loops, EvenPlacementIsValidAtAnySize, ()) {
  const std::uint32_t bits = *rc::gen::inRange(4, 200);
  const std::vector<Loops> placed = {evenly_placed_loops(bits, *rc::gen::inRange(0, 257))};
  RC_ASSERT(parse_loops(format_loops(placed), bits) == placed);
}

TEST(Loops, ImpossibleOnesAreRefused) {
  for (const char* text :
       {"", "x", "5:5", "9:3", "0:4", "1:66", "1:5,2:5", "1:2:3", "3,4", "257"}) {
    EXPECT_THROW(parse_loops(text, 64), BadInput) << text;
  }
  EXPECT_THROW(parse_loops("1", 3), BadInput);
}

}  // namespace
}  // namespace pufstation::sim
