#pragma once

#include "host/acquire/rack.hpp"

namespace pufstation::acquire {

// Why a board with this identity cannot take `settings`, and what to do; empty if it can.
std::string why_unable(const link::Identity& identity, const Settings& settings);

// Returns the identity that the rack's working boards share. Throws Failure if none works, and
// BadInput if they hold different images, mix simulated with real, or cannot take `settings`.
const link::Identity& require_capable(const Rack& rack, const Settings& settings);

// "SERIAL, SERIAL: cause" for the boards that have failed, grouped by cause; empty if none has.
std::string describe_failures(const Rack& rack);

}  // namespace pufstation::acquire
