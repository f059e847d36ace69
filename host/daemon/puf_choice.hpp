#pragma once

#include "host/base/settings.hpp"
#include "proto/common.pb.h"

namespace pufstation::daemon {

// Both throw BadInput.
PufSpec choose_puf(const api::PufChoice& choice);
// The taps that a --delays flag names; {0} is never among them.
std::vector<std::uint32_t> choose_delays(std::string_view text, const PufSpec& puf);

}  // namespace pufstation::daemon
