#include "sim/physics/catalog.hpp"

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "proto/wire.hpp"
#include "sim/physics/delay/delay_pufs.hpp"
#include "sim/physics/hbn/hbn.hpp"

namespace pufstation::sim {
namespace {

const PufKind& kind_named(std::string_view name) {
  std::vector<std::string> names;
  for (const PufKind& kind : puf_kinds()) {
    if (kind.name == name) return kind;
    names.emplace_back(kind.name);
  }
  throw BadInput("there is no PUF '{}'; give --puf one of {}", name, list_some(names, 20));
}

}  // namespace

std::span<const PufKind> puf_kinds() {
  static const std::vector<PufKind> kinds = {
      // Delay PUFs.
      {"arbiter", wire::kFabricArbiter, "Arbiter: two signals race down a chain of switches",
       "--xor", specify_arbiter, make_delay_chip},
      {"ff-arbiter", wire::kFabricFeedForward,
       "Feed-Forward Arbiter: the race sets some of its own switches", "--xor --loops",
       specify_feed_forward, make_delay_chip},
      {"interpose", wire::kFabricInterpose,
       "Interpose: one XOR Arbiter adds a challenge bit to another", "--xor --upper-xor",
       specify_interpose, make_delay_chip},
      {"br", wire::kFabricBistableRing, "Bistable Ring: a ring of inverters falls into one state",
       "--xor", specify_bistable_ring, make_delay_chip},
      {"ro", wire::kFabricRingOscillator, "Ring Oscillator: which of two oscillators is faster", "",
       specify_oscillators, make_delay_chip},

      // Boolean networks.
      {"hbn", wire::kFabricHbn, "Hybrid Boolean Network: a chaotic net of XOR gates", "--wiring",
       specify_hbn, make_hbn_chip},
  };
  return kinds;
}

PufSpec specify_puf(std::string_view name, const PufOptions& options) {
  const PufKind& kind = kind_named(name);
  const auto check = [&](bool given, std::string_view flag) {
    if (given && kind.flags.find(flag) == kind.flags.npos) {
      throw BadInput("{} does not apply to --puf {}; leave it out", flag, name);
    }
  };
  check(options.xor_width.value_or(1) != 1, "--xor");
  check(options.loops.has_value(), "--loops");
  check(options.wiring.has_value(), "--wiring");
  check(options.upper_xor.has_value(), "--upper-xor");
  PufSpec puf = kind.specify(options);
  puf.name = kind.name;
  puf.fabric = kind.fabric;
  return puf;
}

std::unique_ptr<Chip> make_chip(const PufSpec& puf, const ChipConditions& conditions) {
  return kind_named(puf.name).make_chip(puf, conditions);
}

std::string chip_serial(std::uint32_t number) { return fmt::format("SIM-{:04}", number + 1); }

std::uint32_t chip_number(std::string_view serial) {
  return parse_count(serial.substr(serial.find('-') + 1), "a simulated serial", 1, UINT32_MAX) - 1;
}

}  // namespace pufstation::sim
