#pragma once

#include "host/store/runs.hpp"

namespace pufstation::store {

std::string digest_challenges(const BitMatrix& challenges);
void write_challenges(Database& database, const Run& run, const BitMatrix& challenges);
// Throws Failure if a block is damaged or missing.
BitMatrix read_challenges(Database& database, const Run& run, std::size_t first, std::size_t count);

}  // namespace pufstation::store
