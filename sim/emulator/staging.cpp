#include "sim/emulator/staging.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <string>

#include "host/base/error.hpp"
#include "host/base/text.hpp"

namespace pufstation::emulator {
namespace {

struct Switch {
  std::string_view name;
  bool Staging::*member;
  bool value = true;
};

constexpr auto kSwitches = std::to_array<Switch>({
    {"unplug", &Staging::unplugged},
    {"plug", &Staging::unplugged, false},
    {"blank-serial", &Staging::blank_serial},
    {"same-serial", &Staging::same_serial},
    {"foreign", &Staging::foreign},
    {"ft232h", &Staging::ft232h},
    {"full-speed", &Staging::full_speed},
    {"no-image", &Staging::no_image},
    {"wrong-image", &Staging::wrong_image},
    {"other-chip", &Staging::other_chip},
    {"replay", &Staging::replay},
    {"no-permission", &Staging::no_permission},
    {"busy", &Staging::busy},
    {"no-memory", &Staging::no_memory},
    {"no-endpoints", &Staging::no_endpoints},
});

[[noreturn]] void refuse(std::string_view stage) {
  std::string known;
  for (const Switch& each : kSwitches) known += fmt::format("{}, ", each.name);
  throw BadInput(
      "--stage {} is not understood; write BOARD:WHAT, where WHAT is one of {}drop-out=BYTES, "
      "overrun=BYTES or healthy",
      printable(stage), known);
}

std::uint64_t byte_count(std::string_view what) {
  return parse_count(what.substr(what.find('=') + 1), "the byte count of --stage", 0,
                     std::numeric_limits<std::uint32_t>::max());
}

bool apply_to(Staging& board, std::string_view what) {
  if (const auto* found = std::ranges::find(kSwitches, what, &Switch::name);
      found != kSwitches.end()) {
    board.*found->member = found->value;
  } else if (what.starts_with("drop-out=")) {
    board.drop_out_after = byte_count(what);
  } else if (what.starts_with("overrun=")) {
    board.overrun_after = byte_count(what);
  } else if (what == "healthy") {
    board = {};
  } else {
    return false;
  }
  return true;
}

}  // namespace

void apply_stage(std::string_view stage, std::span<Staging> boards) {
  const std::size_t colon = stage.find(':');
  if (colon == std::string_view::npos) refuse(stage);
  std::string which(stage.substr(0, colon));
  if (which == "all") which = fmt::format("1-{}", boards.size());
  for (const std::uint32_t number :
       parse_numbers(which, "the board of --stage", 1, boards.size())) {
    if (!apply_to(boards[number - 1], stage.substr(colon + 1))) refuse(stage);
  }
}

}  // namespace pufstation::emulator
