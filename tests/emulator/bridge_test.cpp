#include "sim/emulator/bridge.hpp"

#include <gmock/gmock.h>

#include "host/base/random.hpp"
#include "host/usb/ftdi.hpp"

namespace pufstation::emulator {
namespace {

using namespace std::chrono_literals;
namespace ftdi = usb::ftdi;

constexpr unsigned kChannelB = 1;

// A bridge before an echoing FPGA, opened as the host opens it but for one request.
class OpenedBridge {
 public:
  explicit OpenedBridge(int skipped_request = -1, const Staging& staging = {})
      : bridge(staging, make_echo, [this](const std::string& line) { complaint = line; }) {
    for (const ftdi::Request& request : ftdi::opening_requests(ftdi::kFt2232h)) {
      if (request.code != skipped_request) send(request);
    }
  }

  void send(const ftdi::Request& request) {
    EXPECT_TRUE(bridge.control({0x40, request.code, request.value, request.index}));
  }

  Bytes exchange(ByteSpan bytes) {
    Bytes echoed;
    const std::size_t expected = bytes.size();
    const auto deadline = Bridge::Clock::now() + 10s;
    while (echoed.size() < expected && complaint.empty() && Bridge::Clock::now() < deadline) {
      bytes = bytes.subspan(bridge.write(kChannelB, bytes));
      if (const auto packet = bridge.read_packet(kChannelB, Bridge::Clock::now())) {
        ftdi::unpack(*packet, bridge.packet_bytes(), echoed);
      }
    }
    return echoed;
  }

  std::string complaint;
  Bridge bridge;
};

TEST(Bridge, CarriesMoreThanItsBuffersHoldAtBothSpeeds) {
  Bytes bytes(50000);
  Random(1).fill(bytes);
  EXPECT_EQ(OpenedBridge().exchange(bytes), bytes);
  EXPECT_EQ(OpenedBridge(-1, {.full_speed = true}).exchange(bytes), bytes);
}

TEST(Bridge, LosesBytesWithoutTheRateOrFlowControl) {
  for (const auto& [request, cause] : {std::pair{0x03, "9600 baud"}, {0x02, "flow control"}}) {
    OpenedBridge opened(request);
    EXPECT_THAT(opened.exchange(Bytes{1, 2, 3}), testing::IsEmpty());
    EXPECT_THAT(opened.complaint, testing::HasSubstr(cause));
  }
}

TEST(Bridge, DecodesTheRatesThatTheHostEncodes) {
  for (const auto& [baud, actual] : {std::pair{115200, "115246"}, {3000000, "3000000"}}) {
    OpenedBridge opened;
    opened.send(ftdi::baud_request(baud, 2));
    opened.exchange(Bytes{1});
    EXPECT_THAT(opened.complaint, testing::HasSubstr(actual));
  }
}

TEST(Bridge, AnIdleChipSendsItsStatusAloneAndNotAtOnce) {
  OpenedBridge opened;
  const auto now = Bridge::Clock::now();
  EXPECT_EQ(opened.bridge.read_packet(kChannelB, now), (Bytes{0x32, 0x60}));
  EXPECT_FALSE(opened.bridge.read_packet(kChannelB, now + 1ms));
}

TEST(Bridge, StallsOnAnUnknownRequestOrPort) {
  OpenedBridge opened;
  EXPECT_FALSE(opened.bridge.control({0x40, 0x55, 0, 2}));
  EXPECT_FALSE(opened.bridge.control({0x40, 0x00, 0, 3}));
}

TEST(Staging, AppliesToNumbersRangesAndAll) {
  std::vector<Staging> boards(3);
  apply_stage("all:busy", boards);
  apply_stage("2-3:drop-out=10", boards);
  apply_stage("3:healthy", boards);
  EXPECT_EQ(boards,
            (std::vector<Staging>{{.busy = true}, {.busy = true, .drop_out_after = 10}, {}}));
  for (const char* stage : {"busy", "4:busy", "0:busy", "1:sleepy", "1:overrun=x", ":", ""}) {
    EXPECT_THROW(apply_stage(stage, boards), BadInput) << stage;
  }
}

}  // namespace
}  // namespace pufstation::emulator
