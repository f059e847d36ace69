#pragma once

#include <cstdint>

namespace pufstation {

// What went wrong between the host and one board, and was put right.
struct LinkErrors {
  std::uint64_t damaged_frames = 0;  // failed their CRC, or answered no open request
  std::uint64_t retries = 0;         // requests sent again
  std::uint64_t timeouts = 0;
  std::uint64_t overruns = 0;  // reported by the USB bridge
  std::uint64_t rejoins = 0;

  bool operator==(const LinkErrors&) const = default;
};

}  // namespace pufstation
