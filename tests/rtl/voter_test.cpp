#include <gtest/gtest.h>

#include <bitset>

#include "host/bits/bit_matrix.hpp"
#include "tests/rtl/units.hpp"

namespace pufstation::test {
namespace {

using Vote = std::bitset<256>;

struct Election {
  std::size_t bits = 1;
  std::size_t votes = 1;
  std::size_t count_bytes = 4;
  std::vector<Vote> ballots;  // of several readouts in a row
};

// The obvious way: count ones and zeros. The RTL counts dissent from the first vote instead.
Bytes model(const Election& election) {
  Bytes readouts;
  for (std::size_t first = 0; first < election.ballots.size(); first += election.votes) {
    Bytes majority(bytes_for(election.bits));
    std::size_t outvoted = 0;
    for (std::size_t bit = 0; bit < election.bits; ++bit) {
      std::size_t ones = 0;
      for (std::size_t vote = 0; vote < election.votes; ++vote) {
        ones += election.ballots[first + vote].test(bit) ? 1 : 0;
      }
      const std::size_t zeros = election.votes - ones;
      set_bit(majority, bit, ones == zeros ? election.ballots[first].test(bit) : ones > zeros);
      outvoted += std::min(ones, zeros);
    }
    readouts.insert(readouts.end(), majority.begin(), majority.end());
    for (std::size_t at = 0; at < election.count_bytes; ++at)
      readouts.push_back(outvoted >> 8 * at);
  }
  return readouts;
}

Bytes rtl(Units& units, const Election& election) {
  Vunits& pins = units.pins;
  pins.votes_i = election.votes;
  pins.last_bit_i = election.bits - 1;
  pins.count_bytes_i = election.count_bytes;
  const double source = units.eagerness();
  const double sink = units.eagerness();
  Bytes readouts;
  std::size_t cast = 0;
  for (int cycle = 0; cast < election.ballots.size() || pins.voting_o != 0; ++cycle) {
    if (cycle == 5'000'000) throw std::runtime_error("the voter hangs");
    if (pins.vote_valid_i == 0 && cast < election.ballots.size() && units.chance(source)) {
      pins.vote_valid_i = 1;
      for (std::size_t word = 0; word < 8; ++word) {
        pins.vote_i[word] = (election.ballots[cast] >> 32 * word & Vote(UINT32_MAX)).to_ulong();
      }
    }
    pins.readout_ready_i = units.chance(sink);
    units.settle();
    const bool taken = pins.vote_valid_i && pins.vote_ready_o;
    if (pins.readout_valid_o && pins.readout_ready_i) readouts.push_back(pins.readout_data_o);
    units.clock();
    if (taken) {
      pins.vote_valid_i = 0;
      ++cast;
    }
  }
  return readouts;
}

// Bits beyond the response's width are random too, and must be ignored.
std::vector<Vote> random_ballots(Units& units, std::size_t count) {
  std::vector<Vote> ballots(count);
  for (std::size_t bit = 0; bit < Vote().size(); ++bit) {
    const double bias = std::array{0.0, 0.1, 0.5, 0.5, 0.9, 1.0}.at(units.random.below(6));
    for (Vote& ballot : ballots) ballot[bit] = units.chance(bias);
  }
  return ballots;
}

class Voter : public testing::TestWithParam<bool> {
 protected:
  Voter() { units_.pins.narrow_i = GetParam(); }
  Units units_{1};
};

INSTANTIATE_TEST_SUITE_P(WideAndNarrow, Voter, testing::Bool());

TEST_P(Voter, AgreesWithPlainCountingUnderRandomStalls) {
  for (int trial = 0; trial < 300; ++trial) {
    Election election{
        .bits = std::array{1U, 8U, 16U, 17U, 32U, 33U, 37U, 255U, 256U}.at(units_.random.below(9)),
        .votes = 1 + units_.random.below(12),
        .count_bytes = units_.random.below(5)};
    election.ballots = random_ballots(units_, 3 * election.votes);
    ASSERT_EQ(rtl(units_, election), model(election))
        << election.bits << " bits, " << election.votes << " votes";
  }
}

TEST_P(Voter, GivesATieToTheFirstVote) {
  const Vote first(0b0011);
  const Election election{.bits = 4,
                          .votes = 4,
                          .count_bytes = 1,
                          .ballots = {first, ~first, Vote(0b0101), Vote(0b1010)}};
  EXPECT_EQ(rtl(units_, election), (Bytes{0b1100'0000, 8}));
}

TEST_P(Voter, CountsUpToItsLimitWithoutOverflow) {
  for (const std::size_t votes : {1000, 4094, 4095}) {
    Election election{.bits = 256, .votes = votes, .ballots = random_ballots(units_, votes)};
    // All dissent from the first; then the most that can be outvoted.
    election.ballots.insert(election.ballots.end(), 1, Vote());
    election.ballots.insert(election.ballots.end(), votes - 1, ~Vote());
    election.ballots.insert(election.ballots.end(), votes / 2, Vote());
    election.ballots.insert(election.ballots.end(), votes - votes / 2, ~Vote());
    EXPECT_EQ(rtl(units_, election), model(election)) << votes << " votes";
  }
}

}  // namespace
}  // namespace pufstation::test
