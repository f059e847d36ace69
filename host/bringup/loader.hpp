#pragma once

#include "host/base/progress.hpp"
#include "host/bringup/manifest.hpp"
#include "host/usb/sockets.hpp"

namespace pufstation::bringup {

enum class Memory { kVolatile, kFlash };

// Runs openFPGALoader for each board, `jobs` at once. Returns for each what went wrong, or nothing.
// The loader does not check its own result, so the boards must then be asked what they hold.
std::vector<std::string> load_image(const std::vector<usb::Attached>& boards,
                                    const Manifest& manifest, Memory memory, unsigned jobs,
                                    Progress& progress);

}  // namespace pufstation::bringup
