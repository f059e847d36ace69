#include "host/usb/device.hpp"

#include <gmock/gmock.h>

#include "host/base/error.hpp"

namespace pufstation::usb {
namespace {

using testing::ElementsAre;

Device bridge(std::string port, std::string serial, std::string product = "Arrow USB Blaster") {
  return {.port = std::move(port), .product = std::move(product), .serial = std::move(serial)};
}

std::vector<Device> named(std::vector<Device> devices) {
  assign_names(devices);
  return devices;
}

std::vector<std::string> names(const std::vector<Device>& devices) {
  std::vector<std::string> all(devices.size());
  std::ranges::transform(devices, all.begin(), &Device::name);
  return all;
}

std::vector<Device> mixed_rack() {
  return named({bridge("1-1", "AR1"), bridge("1-2", "TWIN"), bridge("2-4.1", "TWIN"),
                bridge("1-3", ""), bridge("1-4", "PROBE", "Dual RS232-HS")});
}

TEST(Device, BlankSharedAndOddSerialsGiveWayToThePort) {
  EXPECT_THAT(names(mixed_rack()),
              ElementsAre("AR1", "TWIN@1-2", "TWIN@2-4.1", "port-1-3", "PROBE"));
  EXPECT_THAT(
      names(named({bridge("1-1", "a,b"), bridge("1-2", "\x1b[2J"), bridge("1-3", "port-1-1")})),
      ElementsAre("port-1-1", "port-1-2", "port-1-3"));
}

TEST(Device, OnlyDescriptorsOrTheStationsListMakeABoard) {
  EXPECT_TRUE(is_board(bridge("1-1", "A", "Arrow USB Blaster TEI0003"), {}));
  EXPECT_TRUE(is_board(bridge("1-1", "A", "pufstation 10CL006"), {}));
  EXPECT_FALSE(is_board(bridge("1-1", "A", "Arrow USB Blaster TEI0050"), {}));  // a CYC5000
  EXPECT_FALSE(is_board(bridge("1-1", "A", "Digilent USB Device"), {"B", "port-1-2"}));
  EXPECT_FALSE(is_board(bridge("1-1", "", ""), {""}));
  EXPECT_TRUE(is_board(bridge("1-1", "A", "Dual RS232-HS"), {"A"}));
  EXPECT_TRUE(is_board(bridge("1-1", "", "Dual RS232-HS"), {"port-1-1"}));
}

TEST(Device, AForeignDeviceIsChosenOnlyByName) {
  EXPECT_THAT(names(choose(mixed_rack(), {}, {})),
              ElementsAre("AR1", "TWIN@1-2", "TWIN@2-4.1", "port-1-3"));
  EXPECT_THAT(names(choose(mixed_rack(), {"PROBE", "port-1-1", "TWIN@1-2"}, {})),
              ElementsAre("PROBE", "AR1", "TWIN@1-2"));
}

TEST(Device, RefusesMissingAmbiguousAndRepeatedNames) {
  EXPECT_THROW(choose({}, {}, {}), Failure);
  EXPECT_THROW(choose(mixed_rack(), {"AR2"}, {}), Failure);
  EXPECT_THROW(choose(mixed_rack(), {"TWIN"}, {}), BadInput);
  EXPECT_THROW(choose(mixed_rack(), {"AR1", "port-1-1"}, {}), BadInput);
}

TEST(Device, ATwinKeepsItsNameWhileTheOtherIsAway) {
  EXPECT_THAT(names(choose(named({bridge("1-2", "TWIN")}), {"TWIN@1-2"}, {})),
              ElementsAre("TWIN@1-2"));
}

TEST(Device, OnlyAUniqueSerialIsFollowedToAnotherPort) {
  const std::vector<Device> before = mixed_rack();
  const std::vector<Device> after = named({bridge("3-1", "AR1"), bridge("2-4.1", "TWIN"),
                                           bridge("1-3", "", "Dual RS232-HS"), bridge("3-2", "")});
  EXPECT_EQ(find_again(after, before[0]), after.data());
  EXPECT_EQ(find_again(after, before[1]), nullptr);
  EXPECT_EQ(find_again(after, before[2]), &after[1]);
  EXPECT_EQ(find_again(after, before[3]), nullptr);
}

}  // namespace
}  // namespace pufstation::usb
