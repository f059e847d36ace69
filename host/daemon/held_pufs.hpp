#pragma once

#include "host/base/settings.hpp"
#include "host/link/messages.hpp"

namespace pufstation::daemon {

// The PUFs of an image, each with all the chains that can be tuned and tested one by one.
// Fabrics that this version does not know are left out.
std::vector<PufSpec> held_pufs(const link::Identity& identity);

}  // namespace pufstation::daemon
