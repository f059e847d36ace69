#pragma once

#include <string_view>

#include "host/bits/bit_matrix.hpp"

namespace pufstation {

// The same bytes, for the standard library's hashes and containers.
inline std::string_view as_text(ByteSpan bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace pufstation
