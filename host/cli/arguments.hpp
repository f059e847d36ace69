#pragma once

#include <optional>

#include "host/daemon/operation.hpp"

namespace pufstation::cli {

struct Invocation {
  const daemon::Operation* operation = nullptr;
  std::unique_ptr<daemon::Message> request;
  std::optional<std::string> database;
  std::string socket;    // empty: the one beside the database
  unsigned threads = 0;  // 0: all cores
  bool json = false;
  bool detach = false;
  bool uses_own_streams = false;  // such as /dev/stdin, which a daemon cannot see
};

// Unset after --help or --version, which it has printed. Throws BadInput.
std::optional<Invocation> parse_arguments(int count, const char* const* arguments);

}  // namespace pufstation::cli
