#pragma once

#include "host/acquire/rack.hpp"
#include "host/base/random.hpp"
#include "host/daemon/call.hpp"
#include "proto/common.pb.h"

namespace pufstation::daemon {

inline constexpr std::size_t kMostBoards = 100'000;

// Whether the choice is of model or Verilator boards.
bool is_simulated_fleet(const api::BoardChoice& choice);

// The sockets that a choice names, with its defaults filled in. A simulated board is given an image
// that holds `puf`, if there is one; `puf` may be empty. Throws BadInput.
std::vector<link::Socket> open_sockets(const api::BoardChoice& choice, const PufSpec& puf,
                                       std::uint64_t noise_seed, Call& call);

// The socket of one board that was measured before, under the conditions of `choice`.
link::Socket reopen_socket(std::string_view kind, const std::string& serial,
                           const api::BoardChoice& choice, const PufSpec& puf,
                           std::uint64_t noise_seed);

// Those sockets, connected and identified, with fresh noise.
inline acquire::Rack open_rack(const api::BoardChoice& choice, const PufSpec& puf, Call& call) {
  return {open_sockets(choice, puf, secure_seed(), call), call.threads, call.progress, call.boards};
}

}  // namespace pufstation::daemon
