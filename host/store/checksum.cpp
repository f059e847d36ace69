#include "host/store/checksum.hpp"

#include <xxhash.h>

namespace pufstation::store {

std::int64_t checksum_bytes(ByteSpan bytes, std::uint64_t seed) {
  return static_cast<std::int64_t>(XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed));
}

}  // namespace pufstation::store
