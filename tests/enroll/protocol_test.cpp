// What only a hand on the wire can show: replays, swaps, false marks, and what is sent when.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "host/enroll/authenticate.hpp"
#include "host/enroll/enroll.hpp"
#include "host/enroll/identify.hpp"
#include "host/enroll/revoke.hpp"
#include "host/enroll/secret_challenges.hpp"
#include "host/link/frame.hpp"
#include "host/store/database.hpp"
#include "proto/wire.hpp"
#include "sim/model/model_board.hpp"
#include "sim/physics/catalog.hpp"
#include "sim/verilator/verilator_board.hpp"
#include "tests/support/scratch_folder.hpp"

namespace pufstation::enroll {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

// May change the payload of each frame that passes in either direction.
using Tamper = std::function<void(std::uint8_t type, Bytes& payload)>;

class TappedWire final : public link::Transport {
 public:
  TappedWire(std::unique_ptr<link::Transport> board, Tamper tamper)
      : board_(std::move(board)), tamper_(std::move(tamper)) {}

  void send(ByteSpan bytes) override { board_->send(pass(bytes, to_board_)); }
  Activity receive(Bytes& bytes) override {
    Bytes arrived;
    const Activity activity = board_->receive(arrived);
    std::ranges::copy(pass(arrived, to_host_), std::back_inserter(bytes));
    return activity;
  }

 private:
  Bytes pass(ByteSpan bytes, link::FrameDecoder& decoder) {
    Bytes passed;
    while (const std::optional<link::Frame> frame = decoder.next(bytes)) {
      Bytes payload(frame->payload.begin(), frame->payload.end());
      if (tamper_) tamper_(frame->type, payload);
      link::encode_frame({frame->type, frame->sequence, payload}, passed);
    }
    return passed;
  }

  std::unique_ptr<link::Transport> board_;
  Tamper tamper_;
  link::FrameDecoder to_board_;
  link::FrameDecoder to_host_;
};

template <class Findings>
std::vector<std::string> verdicts(const Findings& findings) {
  std::vector<std::string> all;
  all.reserve(findings.size());
  for (const Finding& finding : findings) all.push_back(finding.verdict);
  return all;
}

Tamper changing_identity(const std::function<void(link::Identity&)>& change) {
  return [change](std::uint8_t type, Bytes& payload) {
    if (type != wire::kFrameIdentity) return;
    link::Identity identity = link::decode_identity(ByteSpan(payload).subspan(4));
    change(identity);
    payload.resize(4);
    link::append_identity(identity, payload);
  };
}

class Enrolled : public ::testing::Test {
 protected:
  void SetUp() override { ASSERT_THAT(enroll_all(), Each("enrolled")); }

  std::vector<std::string> enroll_all(bool replace = false) {
    const Settings settings{.puf = sim::specify_puf("hbn", {}), .votes = 9, .delays = {8}};
    return verdicts(enroll(bench, {.settings = settings, .pairs = 60, .replace = replace}).boards);
  }
  std::vector<std::string> authenticate_all() { return verdicts(authenticate(bench, {}).boards); }
  store::Database database() const {
    return store::open_database(bench.database, store::Access::kWrite);
  }
  std::int64_t spent() const {
    return database().integer("SELECT sum(spent) FROM enrollment_pairs");
  }

  std::vector<link::Socket> sockets(const PufSpec& puf) {
    std::vector<link::Socket> all;
    all.reserve(chips.size());
    for (const std::uint32_t chip : chips) {
      all.push_back({std::string(1, 'A' + all.size()), "model", [this, puf, chip] {
                       return std::make_unique<TappedWire>(
                           make_board(puf, {.number = chip}, ++connections), tamper);
                     }});
    }
    return all;
  }

  std::vector<std::uint32_t> chips = {0, 1, 2};  // in the boards A, B, C...
  decltype(&sim::make_model_board) make_board = sim::make_model_board;
  Tamper tamper;
  std::uint64_t connections = 0;
  testing::ScratchFolder folder;
  Progress progress;
  acquire::RackStatus status;
  Workbench bench{folder / "test.db", [this](const PufSpec& puf) { return sockets(puf); }, 1,
                  progress, status};
};

class EitherKind : public Enrolled, public ::testing::WithParamInterface<bool> {};
INSTANTIATE_TEST_SUITE_P(Enrolled, EitherKind, ::testing::Bool(),
                         [](const auto& is_rtl) { return is_rtl.param ? "verilator" : "model"; });

TEST_P(EitherKind, AReplayedAnswerIsRejected) {
  chips = {0};
  if (GetParam()) make_board = sim::make_verilator_board;
  ASSERT_THAT(enroll_all(true), ElementsAre("enrolled again"));
  std::vector<Bytes> overheard;
  tamper = [&](std::uint8_t type, Bytes& payload) {
    if (type == wire::kFrameReadouts) overheard.push_back(payload);
  };
  ASSERT_THAT(authenticate_all(), ElementsAre("accepted"));
  tamper = [&, next = 0](std::uint8_t type, Bytes& payload) mutable {
    if (type != wire::kFrameReadouts) return;
    const Bytes& old = overheard.at(next++);
    ASSERT_EQ(old.size(), payload.size());
    std::copy(old.begin() + 4, old.end(), payload.begin() + 4);  // under the new session
  };
  EXPECT_THAT(authenticate_all(), ElementsAre("rejected"));
}

TEST_F(Enrolled, EveryChallengeIsNewAndIsSpentBeforeItIsSent) {
  const BitMatrix reserved = reserved_challenges(sim::specify_puf("hbn", {}));
  std::set<std::string> seen;
  for (std::size_t row = 0; row < reserved.rows(); ++row)
    seen.insert(to_bit_string(reserved.row(row), 256));
  std::int64_t sent = 0;
  tamper = [&](std::uint8_t type, Bytes& payload) {
    if (type != wire::kFrameMeasure) return;
    const link::MeasureRequest request = link::decode_measure(payload);
    for (std::size_t at = 0; at < request.count; ++at) {
      EXPECT_TRUE(seen.insert(to_bit_string(request.challenges.subspan(32 * at), 256)).second);
    }
    EXPECT_GE(spent(), sent += request.count);
  };
  for (int attempt = 0; attempt < 20; ++attempt) authenticate_all();
  EXPECT_THAT(authenticate_all(), Each("out of challenges"));
  EXPECT_EQ(spent(), sent);
  EXPECT_GT(sent, 120);
}

TEST_F(Enrolled, ABoardThatDropsOutIsNotAcceptedAndItsChallengesStaySpent) {
  tamper = [](std::uint8_t type, Bytes&) {
    if (type == wire::kFrameReadouts) throw link::Disconnected("unplugged");
  };
  EXPECT_THAT(authenticate_all(), Each("no answer"));
  EXPECT_GT(spent(), 0);
}

TEST_F(Enrolled, ARevocationDuringAnAttemptCounts) {
  tamper = [&](std::uint8_t type, Bytes&) {
    store::Database other = database();
    if (type == wire::kFrameReadouts) revoke(other, std::array{std::string("B")}, "");
  };
  EXPECT_THAT(authenticate_all(), ElementsAre("accepted", "revoked", "accepted"));
}

TEST_F(Enrolled, SwappedRelabelledAndForeignChipsAreNamed) {
  chips = {1, 0, 9, 2};
  EXPECT_THAT(authenticate_all(), ElementsAre("rejected", "rejected", "rejected", "not enrolled"));
  const std::vector<Identification> found = identify(bench);
  EXPECT_THAT(verdicts(found), ElementsAre("swapped", "swapped", "unknown", "relabelled"));
  EXPECT_EQ(found[0].match, "B");
  EXPECT_EQ(found[3].match, "C");
}

TEST_F(Enrolled, AChipIsNotEnrolledTwice) {
  chips = {0, 1, 2, 1, 7, 7};
  EXPECT_THAT(enroll_all(), ElementsAre("already enrolled", "already enrolled", "already enrolled",
                                        "duplicate", "enrolled", "duplicate"));
}

TEST_F(Enrolled, ARevokedChipDoesNotReturnUnaskedUnderANewSerial) {
  store::Database other = database();
  revoke(other, std::array{std::string("C")}, "");
  chips = {0, 1, 2, 2};
  EXPECT_THAT(enroll_all(),
              ElementsAre("already enrolled", "already enrolled", "revoked", "duplicate"));
  EXPECT_THAT(verdicts(identify(bench)),
              ElementsAre("as labelled", "as labelled", "revoked", "revoked"));
}

TEST_F(Enrolled, AnotherImageIsNoImpostorAndCostsNoChallenge) {
  tamper = changing_identity([](link::Identity& identity) { ++identity.image; });
  EXPECT_THAT(authenticate_all(), Each("other image"));
  EXPECT_THAT(verdicts(identify(bench)), Each("other image"));
  EXPECT_EQ(spent(), 0);
  EXPECT_THAT(enroll_all(true), Each("enrolled again"));
  EXPECT_THAT(authenticate_all(), Each("accepted"));
}

TEST_F(Enrolled, SimulatedAndRealNeverVouchForEachOther) {
  const Tamper as_real =
      changing_identity([](link::Identity& identity) { identity.simulated = false; });
  tamper = as_real;
  EXPECT_THAT(authenticate_all(), Each("not enrolled"));
  EXPECT_FALSE(identify(bench)[0].match);
  chips.push_back(3);
  EXPECT_THAT(enroll_all(), Each("enrolled"));
  tamper = nullptr;
  EXPECT_THAT(authenticate_all(), ElementsAre("accepted", "accepted", "accepted", "not enrolled"));
}

}  // namespace
}  // namespace pufstation::enroll
