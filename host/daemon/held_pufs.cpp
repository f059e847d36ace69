#include "host/daemon/held_pufs.hpp"

#include <algorithm>

#include "proto/wire.hpp"
#include "sim/physics/catalog.hpp"

namespace pufstation::daemon {

std::vector<PufSpec> held_pufs(const link::Identity& identity) {
  std::vector<PufSpec> pufs;
  for (const link::Fabric& fabric : identity.fabrics) {
    const auto kind = std::ranges::find(sim::puf_kinds(), fabric.id, &sim::PufKind::fabric);
    if (kind == sim::puf_kinds().end()) continue;
    sim::PufOptions options{.bits = fabric.challenge_bits};
    if (kind->flags.find("--xor") != std::string_view::npos) {
      options.xor_width = std::min<std::uint32_t>(fabric.chains, wire::kTunedChains);
    }
    if (fabric.id == wire::kFabricHbn && fabric.variant == wire::kWiringSelf)
      options.wiring = "self";
    pufs.push_back(sim::specify_puf(kind->name, options));
  }
  return pufs;
}

}  // namespace pufstation::daemon
