#include "host/usb/ftdi.hpp"

#include <gtest/gtest.h>

#include "host/base/random.hpp"

namespace pufstation::usb::ftdi {
namespace {

// What libftdi 1.5 sends to port 2.
TEST(Ftdi, EncodesBaudRatesAsLibftdiDoes) {
  const std::vector<std::pair<std::uint32_t, std::uint16_t>> vectors = {
      {9600, 0x04E2},    {115200, 0xC068},  {921600, 0x000D}, {1000000, 0x000C},
      {2000000, 0x0006}, {3000000, 0x0004}, {6000000, 0x0002}};
  for (const auto& [baud, value] : vectors) {
    EXPECT_EQ(baud_request(baud, 2).value, value) << baud;
    EXPECT_EQ(baud_request(baud, 2).index, 0x0202) << baud;
  }
}

TEST(Ftdi, KnowsOnlyHighSpeedChips) {
  EXPECT_EQ(find_chip(0x6010, 0x0700)->name, "FT2232H");
  EXPECT_EQ(find_chip(0x6014, 0x0900)->name, "FT232H");
  EXPECT_FALSE(find_chip(0x6010, 0x0500));  // FT2232D
  EXPECT_FALSE(find_chip(0x6001, 0x0600));  // FT232R
}

TEST(Ftdi, SetsUpOnlyTheDataChannel) {
  for (const Request& request : opening_requests(kFt2232h)) EXPECT_EQ(request.index & 0xFF, 2);
  for (const Request& request : opening_requests(kFt232h)) EXPECT_EQ(request.index & 0xFF, 1);
}

TEST(Ftdi, StripsTheStatusOfEveryPacketAtEveryLength) {
  Random random(1);
  for (const std::size_t packet_bytes : {64, 512}) {
    for (std::size_t length = 0; length < 1600; ++length) {
      Bytes data(length);
      random.fill(data);
      Bytes transfer;
      std::uint64_t overruns = 0;
      for (std::size_t at = 0; at <= length; ++at) {
        if (transfer.size() % packet_bytes == 0) {
          const bool overrun = random.below(4) == 0;
          overruns += overrun ? 1 : 0;
          transfer.insert(transfer.end(), {0x32, static_cast<std::uint8_t>(overrun ? 0x62 : 0x60)});
        }
        if (at < length) transfer.push_back(data[at]);
      }
      Bytes unpacked;
      ASSERT_EQ(unpack(transfer, packet_bytes, unpacked), overruns);
      ASSERT_EQ(unpacked, data);
    }
  }
}

}  // namespace
}  // namespace pufstation::usb::ftdi
