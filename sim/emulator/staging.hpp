#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace pufstation::emulator {

// umockdev lets a process hold 50 emulated devices open.
inline constexpr std::uint32_t kMostBoards = 48;

// What is unusual about one emulated board. docs/testing-without-hardware.md describes each.
struct Staging {
  bool unplugged = false;
  bool blank_serial = false;
  bool same_serial = false;
  bool foreign = false;
  bool ft232h = false;
  bool full_speed = false;
  bool no_image = false;
  bool wrong_image = false;
  bool other_chip = false;
  bool replay = false;
  bool no_permission = false;
  bool busy = false;
  bool no_memory = false;
  bool no_endpoints = false;
  // Each happens once, after the host has read so many bytes.
  std::optional<std::uint64_t> drop_out_after;
  std::optional<std::uint64_t> overrun_after;

  bool operator==(const Staging&) const = default;
};

// Applies "2:no-image", "1-3:drop-out=4096" or "all:healthy". Throws BadInput.
void apply_stage(std::string_view stage, std::span<Staging> boards);

}  // namespace pufstation::emulator
