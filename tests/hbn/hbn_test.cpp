#include "sim/physics/hbn/hbn.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "host/base/error.hpp"
#include "host/base/random.hpp"
#include "sim/physics/hbn/network.hpp"
#include "sim/physics/hbn/tally.hpp"

namespace pufstation::sim {
namespace {

using Taps = std::vector<std::uint32_t>;

Taps all_taps() {
  Taps taps(hbn::kTaps);
  std::iota(taps.begin(), taps.end(), 1);
  return taps;
}

BitMatrix some_challenges(std::size_t count, std::size_t bits) {
  BitMatrix challenges(count, bits);
  Random(bits).fill(challenges.bytes());
  for (std::size_t row = 0; row < count; ++row) clear_padding(challenges.row(row), bits);
  return challenges;
}

struct Measured {
  ReadoutLayout layout;
  Bytes bytes;

  ByteSpan response(std::size_t challenge, std::size_t delay = 0, std::size_t round = 0) const {
    return ByteSpan(bytes).subspan(layout.offset(challenge, delay, round), layout.response_bytes);
  }
};

Measured measure(const BitMatrix& challenges, const Taps& taps, const ChipConditions& conditions,
                 Query query = {}, const std::string& wiring = "regular") {
  const PufSpec puf = specify_puf("hbn", {.bits = challenges.width(), .wiring = wiring});
  query.challenges = challenges.bytes();
  query.count = challenges.rows();
  query.delays = taps;
  Measured measured{{taps.size(), query.rounds, challenges.row_bytes(),
                     outvoted_bytes(challenges.width(), query.votes)}};
  measured.bytes.resize(query.count * measured.layout.challenge_bytes());
  make_chip(puf, conditions)->measure(query, {measured.layout, measured.bytes});
  return measured;
}

// Between two chips, or two noise seeds, on 256 challenges of 256 bits.
double distance(std::uint32_t tap, const ChipConditions& one, const ChipConditions& other) {
  const BitMatrix challenges = some_challenges(256, 256);
  return hamming_distance(measure(challenges, {tap}, one, {.noise_seed = 1}).bytes,
                          measure(challenges, {tap}, other, {.noise_seed = 2}).bytes) /
         65536.0;
}

// The circuit's differential equation in doubles, at a tenth of the model's step, without noise.
Bytes integrate_finely(const hbn::Circuit& circuit, ByteSpan challenge, std::uint32_t tap) {
  constexpr double kStep = hbn::kStepNanoseconds / 10;
  const auto steps_in = [](double time) { return std::lround(time / kStep); };
  std::vector<std::vector<double>> paths;
  for (std::size_t node = 0; node < circuit.gates.size(); ++node) {
    paths.push_back({get_bit(challenge, node) ? 1.0 : -1.0});
  }
  const auto is_high = [&](std::size_t node, long step) {
    return paths[node][std::max(step, 0L)] > circuit.gates[node].threshold;
  };
  for (long step = 0; step < steps_in(circuit.tap_times[tap - 1] + 0.2); ++step) {
    for (std::size_t node = 0; node < paths.size(); ++node) {
      const hbn::Gate& gate = circuit.gates[node];
      bool high = false;
      for (std::size_t link = 0; link < 3; ++link) {
        high ^= is_high(gate.inputs[link], step - steps_in(gate.link_delays[link] - kStep / 2));
      }
      if (step < steps_in(gate.release_skew)) high = get_bit(challenge, node);
      paths[node].push_back(
          std::lerp(high ? 1 : -1, paths[node].back(), std::exp(-kStep / gate.time_constant)));
    }
  }
  Bytes response(challenge.size());
  for (std::size_t node = 0; node < paths.size(); ++node) {
    const double time = circuit.tap_times[tap - 1] + circuit.gates[node].capture_skew;
    set_bit(response, node, is_high(node, steps_in(time)));
  }
  return response;
}

TEST(HbnWiring, EveryNodeHasThreeInputsOfTheRightKind) {
  for (const std::uint32_t nodes : {4, 5, 6, 7, 37, 256, 8191}) {
    const auto regular = hbn_inputs(nodes, HbnWiring::kRegular);
    const auto self = hbn_inputs(nodes, HbnWiring::kSelf);
    std::vector<int> readers(nodes);
    for (std::uint32_t node = 0; node < nodes; ++node) {
      EXPECT_EQ((std::set{node, regular[node][0], regular[node][1], regular[node][2]}).size(), 4);
      EXPECT_EQ(std::set(self[node].begin(), self[node].end()).size(), 3);
      EXPECT_EQ(self[node][0], node);
      for (const std::uint32_t input : regular[node]) {
        ++readers.at(input);
        EXPECT_TRUE(nodes % 2 == 1 || std::ranges::count(regular[input], node) == 1);
      }
    }
    EXPECT_EQ(readers, std::vector(nodes, 3));
  }
}

TEST(Hbn, RefusesShapesThatItCannotHave) {
  EXPECT_THROW(specify_puf("hbn", {.bits = 3}), BadInput);
  EXPECT_THROW(specify_puf("hbn", {.wiring = "ring"}), BadInput);
  EXPECT_THROW(measure(some_challenges(1, 8), {21}, {}), BadInput);
}

// Chaos parts any two integrators in the end, so they are compared early. What differs there is
// the step's own low-pass: timing that was off by half a step would agree less.
TEST(Hbn, FollowsAFinelyIntegratedCircuit) {
  for (const HbnWiring wiring : {HbnWiring::kRegular, HbnWiring::kSelf}) {
    const BitMatrix challenges = some_challenges(40, 101);
    const Measured measured =
        measure(challenges, {2}, {.noise = 0}, {}, wiring == HbnWiring::kSelf ? "self" : "regular");
    const auto disagreement = [&](double steps_late) {
      hbn::Circuit circuit = hbn::make_circuit(101, hbn::fitted_process(wiring), {});
      circuit.tap_times[1] += steps_late * hbn::kStepNanoseconds;
      double errors = 0;
      for (std::size_t row = 0; row < challenges.rows(); ++row) {
        errors += hamming_distance(measured.response(row),
                                   integrate_finely(circuit, challenges.row(row), 2));
      }
      return errors / (40 * 101);
    };
    EXPECT_LT(disagreement(0), std::min(disagreement(-0.5), disagreement(0.5)));
    EXPECT_LT(disagreement(0), 0.04);
  }
}

TEST(Hbn, AllZerosAndAllOnesNeverMove) {
  const BitMatrix fixed = BitMatrix::from_strings({std::string(37, '0'), std::string(37, '1')});
  const Measured measured = measure(fixed, all_taps(), {.noise = 100});
  for (std::size_t tap = 0; tap < hbn::kTaps; ++tap) {
    EXPECT_EQ(hamming_distance(measured.response(0, tap), fixed.row(0)), 0);
    EXPECT_EQ(hamming_distance(measured.response(1, tap), fixed.row(1)), 0);
  }
}

TEST(Hbn, GivesTheSameBitsOnEveryInstructionSet) {
  for (const std::size_t bits : {37, 256}) {
    const BitMatrix challenges = some_challenges(7, bits);
    const Query query{.votes = 3, .rounds = 2};
    const Bytes expected = measure(challenges, all_taps(), {}, query).bytes;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_EQ(measure(challenges, all_taps(), {}, query).bytes, expected)
          << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(Hbn, AReadoutDoesNotDependOnTheRestOfItsQuery) {
  const BitMatrix challenges = some_challenges(9, 1023);
  const Measured whole = measure(challenges, all_taps(), {}, {.votes = 5, .rounds = 2});
  const Measured part =
      measure(challenges.slice(7, 2), {3, 12}, {}, {.votes = 5, .rounds = 2, .first_index = 7});
  EXPECT_EQ(hamming_distance(part.response(0, 0, 0), whole.response(7, 2, 0)), 0);
  EXPECT_EQ(hamming_distance(part.response(1, 1, 1), whole.response(8, 11, 1)), 0);
  EXPECT_GT(hamming_distance(part.response(1, 1, 0), whole.response(8, 11, 1)), 0);
}

TEST(Hbn, WithoutNoiseEveryVoteAndRoundAgrees) {
  const BitMatrix challenges = some_challenges(3, 256);
  const Measured once = measure(challenges, {20}, {.noise = 0});
  const Measured often = measure(challenges, {20}, {.noise = 0}, {.votes = 1000, .rounds = 3});
  for (std::size_t round = 0; round < 3; ++round) {
    EXPECT_EQ(hamming_distance(once.response(2), often.response(2, 0, round)), 0);
  }
  EXPECT_EQ(count_ones(often.bytes), 3 * count_ones(once.bytes));
}

TEST(Hbn, ErrorGrowsWithNoiseAndNeverVanishes) {
  double quieter = 0;
  for (const double noise : {1e-9, 0.05, 0.2, 1.0, 4.0, 100.0}) {
    const double error = distance(8, {.noise = noise}, {.noise = noise});
    EXPECT_GT(error, quieter) << noise;
    quieter = error;
  }
}

TEST(Hbn, ChipsPartSoonerThanRepeats) {
  EXPECT_LT(distance(2, {}, {.number = 1}), 0.04);
  EXPECT_NEAR(distance(8, {}, {.number = 1}), 0.44, 0.02);
  EXPECT_NEAR(distance(8, {}, {.fleet_seed = 2}), 0.44, 0.02);
  EXPECT_NEAR(distance(8, {}, {}), 0.035, 0.008);
  EXPECT_GT(distance(16, {}, {}), 0.44);
}

TEST(Hbn, DriftGrowsWithDistanceFromRoomTemperature) {
  const auto drift = [](double celsius) {
    return distance(8, {.noise = 0}, {.noise = 0, .temperature = celsius});
  };
  EXPECT_EQ(drift(25), 0);
  EXPECT_GT(drift(35), 0);
  EXPECT_GT(drift(85), 2 * drift(35));
  EXPECT_GT(drift(-35), 2 * drift(35));
}

TEST(HbnTally, AgreesWithCountingBitByBit) {
  Random random(1);
  for (const std::uint32_t votes : {1, 2, 3, 4, 8, 99, 1000}) {
    hbn::Tally tally(2, votes);
    for (int readout = 0; readout < 2; ++readout) {
      std::vector<std::uint64_t> cast(votes);
      for (std::uint64_t& vote : cast) tally.add(std::array{random.next(), vote = random.next()});
      std::uint64_t majority = 0;
      std::uint32_t outvoted = tally.decide(1, {&majority, 1});
      for (int bit = 0; bit < 64; ++bit) {
        const std::uint32_t ones =
            std::ranges::count_if(cast, [&](auto v) { return v >> bit & 1; });
        EXPECT_EQ(majority >> bit & 1, 2 * ones == votes ? cast[0] >> bit & 1 : 2 * ones > votes);
        outvoted -= std::min(ones, votes - ones);
      }
      EXPECT_EQ(outvoted, 0);
    }
  }
}

}  // namespace
}  // namespace pufstation::sim
