// What docs/wire-protocol.md promises, asked of the RTL through its UART.
#include <gmock/gmock.h>

#include "sim/physics/catalog.hpp"
#include "sim/verilator/verilator_board.hpp"
#include "tests/verilator/conversation.hpp"

namespace pufstation::test {
namespace {

using sim::specify_puf;
using testing::ElementsAre;

link::Identity identity_for(const PufSpec& wanted) {
  return link::decode_identity(ask(*sim::make_verilator_board(wanted, {}, 1), hello(1, 2)).body);
}

class Protocol : public testing::Test {
 protected:
  // The reason why a sound request is refused once `spoil` has had its way; 0 if it is served.
  template <class Spoil>
  int refusal(const Settings& settings, Spoil spoil) {
    const Bytes challenges(2 * bytes_for(settings.puf.challenge_bits));
    link::MeasureRequest request = link::MeasureRequest::from(settings, {});
    request.count = 2;
    request.challenges = challenges;
    spoil(request);
    return refusal(frame(wire::kFrameMeasure, 9, link::encode_measure(request)));
  }

  int refusal(const Bytes& request) {
    const Reply reply = ask(*board_, request);
    if (reply.type != wire::kFrameRefused) return 0;
    EXPECT_EQ(reply.body.size(), 1U);
    return reply.body.at(0);
  }

  std::unique_ptr<link::Transport> board_ = sim::make_verilator_board({}, {.noise = 0}, 1);
  Settings arbiter_{.puf = specify_puf("arbiter", {})};
  Settings hbn_{.puf = specify_puf("hbn", {}), .delays = {8}};
};

TEST(Identity, SaysWhatTheStandardImageHoldsAndThatItIsSimulated) {
  const link::Identity identity = identity_for({});
  EXPECT_TRUE(identity.simulated);
  EXPECT_EQ(identity.clock_hz, 48'000'000U);
  EXPECT_EQ(identity.most_votes, 4095);
  EXPECT_EQ(identity.most_challenge_bytes, 1984);
  EXPECT_THAT(
      identity.fabrics,
      ElementsAre(link::Fabric{wire::kFabricArbiter, 0, 64, 1, 8, 0, 31},
                  link::Fabric{wire::kFabricBistableRing, 0, 64, 1, 8, 0, 0},
                  link::Fabric{wire::kFabricHbn, wire::kWiringRegular, 256, 256, 1, 20, 0}));
}

TEST(Identity, DiffersWithTheImageThatAPufNeeds) {
  const link::Identity standard = identity_for({});
  const link::Identity self = identity_for(specify_puf("hbn", {.wiring = "self"}));
  const link::Identity oscillators = identity_for(specify_puf("ro", {}));
  EXPECT_EQ(identity_for(specify_puf("br", {})), standard);
  EXPECT_EQ(identity_for(specify_puf("ff-arbiter", {})), standard);
  EXPECT_EQ(self.find(wire::kFabricHbn)->variant, wire::kWiringSelf);
  EXPECT_NE(oscillators.find(wire::kFabricRingOscillator), nullptr);
  EXPECT_EQ(std::set({standard.image, self.image, oscillators.image}).size(), 3U);
}

TEST_F(Protocol, RepliesRepeatTheSequenceAndTheLastSession) {
  const std::vector<Reply> replies =
      test::exchange(*board_, measure(0xC0DBC0DB, arbiter_, 1) + hello(5, 0xDBDCC0DD) +
                                  measure(6, arbiter_, 1) + frame(0x7F, 7, {}));
  const auto is = [](std::uint8_t type, std::uint32_t sequence, std::uint32_t session) {
    return testing::FieldsAre(type, sequence, session, testing::_);
  };
  EXPECT_THAT(
      replies,
      ElementsAre(is(wire::kFrameReadouts, 0xC0DBC0DB, 0), is(wire::kFrameIdentity, 5, 0xDBDCC0DD),
                  is(wire::kFrameReadouts, 6, 0xDBDCC0DD), is(wire::kFrameRefused, 7, 0xDBDCC0DD)));
}

TEST_F(Protocol, RefusesWhatItDoesNotKnow) {
  EXPECT_EQ(refusal(frame(0x7F, 1, Bytes(50))), wire::kRefusedUnknownFrame);
  EXPECT_EQ(refusal(frame(wire::kFrameHello, 1, Bytes(3))), wire::kRefusedUnknownFrame);
  for (const std::uint8_t fabric : {std::uint8_t{0}, wire::kFabricRingOscillator}) {
    EXPECT_EQ(refusal(arbiter_, [&](auto& r) { r.fabric = fabric; }), wire::kRefusedUnknownFabric);
  }
}

TEST_F(Protocol, RefusesEverySettingJustBeyondItsLimit) {
  constexpr int kBad = wire::kRefusedBadSettings;
  EXPECT_EQ(refusal(arbiter_, [](auto& r) { r.votes = 0; }), kBad);
  EXPECT_EQ(refusal(arbiter_, [](auto& r) { r.votes = 4095; }), 0);
  EXPECT_EQ(refusal(arbiter_, [](auto& r) { r.votes = 4096; }), kBad);
  EXPECT_EQ(refusal(arbiter_, [](auto& r) { r.rounds = 0; }), kBad);
  EXPECT_EQ(refusal(arbiter_, [](auto& r) { r.rounds = 65535; }), 0);
  EXPECT_EQ(refusal(arbiter_, [](auto& r) { r.count_bytes = 4; }), 0);
  EXPECT_EQ(refusal(arbiter_, [](auto& r) { r.count_bytes = 5; }), kBad);
  EXPECT_EQ(refusal(arbiter_, [](auto& r) { r.chains = 0; }), kBad);
  EXPECT_EQ(refusal(arbiter_, [](auto& r) { r.chains = 9; }), kBad);
  EXPECT_EQ(refusal(arbiter_, [](auto& r) { r.first_chain = 7; }), 0);
  EXPECT_EQ(refusal(arbiter_, [](auto& r) { r.first_chain = 8; }), kBad);
  EXPECT_EQ(refusal(arbiter_, [](auto& r) { r.first_chain = 255; }), kBad);
  EXPECT_EQ(refusal(arbiter_, [](auto& r) { r.delays = {1}; }), kBad);
  EXPECT_EQ(refusal(hbn_, [](auto& r) { r.delays = {0}; }), kBad);
  EXPECT_EQ(refusal(hbn_, [](auto& r) { r.delays = {20}; }), 0);
  EXPECT_EQ(refusal(hbn_, [](auto& r) { r.delays = {8, 21}; }), kBad);
}

TEST_F(Protocol, RefusesALengthThatDoesNotMatchOrFit) {
  constexpr int kBad = wire::kRefusedBadSettings;
  for (const std::uint16_t count : {0, 1, 3, 2 + 2048}) {
    EXPECT_EQ(refusal(arbiter_, [&](auto& r) { r.count = count; }), kBad) << count;
  }
  EXPECT_EQ(refusal(frame(wire::kFrameMeasure, 1, Bytes(27))), kBad);
  EXPECT_EQ(refusal(measure(1, arbiter_, 249)), kBad);
  EXPECT_EQ(refusal(measure(1, arbiter_, 1000)), kBad);
  EXPECT_EQ(refusal(measure(1, arbiter_, 248)), 0);
}

TEST_F(Protocol, DamagedRequestsGetNoReplyAndHarmNoOther) {
  Random random(1);
  Bytes requests;
  std::vector<Reply> expected;
  for (std::uint32_t sequence = 0; sequence < 200; ++sequence) {
    Bytes request = measure(sequence, sequence % 8 == 0 ? hbn_ : arbiter_, 1 + random.below(20));
    if (random.below(2) == 0) {
      expected.push_back(ask(*board_, request));
    } else if (const std::size_t at = 1 + random.below(request.size() - 2); at % 2 == 0) {
      flip_bit(request, 8 * at + random.below(8));
    } else {
      request.resize(at);
    }
    requests = requests + request;
  }
  EXPECT_EQ(test::exchange(*board_, requests), expected);
}

}  // namespace
}  // namespace pufstation::test
