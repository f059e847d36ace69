#pragma once

#include "host/base/progress.hpp"
#include "host/store/readout_blocks.hpp"

namespace pufstation::store {

struct DamagedBlock {
  std::string serial;
  std::uint32_t delay = 0;
  Range range;
  std::int64_t row = 0;
};

struct RunCheck {
  std::uint64_t blocks = 0;
  bool has_damaged_challenges = false;
  std::vector<DamagedBlock> damaged;
};

// Advances `progress` by each readout block; count_blocks gives their number.
RunCheck check_run(Database& database, const Run& run, Progress& progress);
std::uint64_t count_blocks(Database& database, const Run& run);

// What SQLite finds wrong with the file's own structure.
std::vector<std::string> check_file(Database& database);

void drop_block(Database& database, const DamagedBlock& block);

}  // namespace pufstation::store
