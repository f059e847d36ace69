#pragma once

#include <atomic>

#include "host/link/transport.hpp"

namespace pufstation::sim {

struct FaultPlan {
  double rate = 0;  // for each transfer, either way
  std::uint64_t seed = 0;
  std::shared_ptr<std::atomic<std::uint64_t>> injected;  // optional: counts the faults
};

// A simulated board behind a bad cable: bytes are flipped, dropped, repeated, invented or held
// back, and now and then the board stalls, resets or is unplugged.
link::Socket with_faults(link::Socket socket, const FaultPlan& plan);

}  // namespace pufstation::sim
