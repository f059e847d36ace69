#pragma once

#include <optional>
#include <string_view>

#include "sim/physics/chip.hpp"

namespace pufstation::sim {

// The flags that shape a PUF; unset where the user gave none.
struct PufOptions {
  std::optional<std::uint32_t> bits;
  std::optional<std::uint32_t> xor_width;
  std::optional<std::string> loops;
  std::optional<std::string> wiring;
  std::optional<std::uint32_t> upper_xor;
};

// All that the station knows about one kind of PUF.
struct PufKind {
  std::string_view name;
  std::uint8_t fabric;
  std::string_view summary;
  // The shaping flags that it takes beside --bits, such as "--xor --loops". Others are refused.
  std::string_view flags;
  // Fills in all but the name and fabric, or throws BadInput.
  PufSpec (*specify)(const PufOptions& options);
  std::unique_ptr<Chip> (*make_chip)(const PufSpec& puf, const ChipConditions& conditions);
};

std::span<const PufKind> puf_kinds();

// Both throw BadInput for an unknown PUF.
PufSpec specify_puf(std::string_view name, const PufOptions& options);
std::unique_ptr<Chip> make_chip(const PufSpec& puf, const ChipConditions& conditions);

// "SIM-0001" for chip 0, under every fleet seed and for every kind of simulated board.
std::string chip_serial(std::uint32_t number);
std::uint32_t chip_number(std::string_view serial);

}  // namespace pufstation::sim
