#pragma once

#include "host/base/progress.hpp"
#include "host/bits/bit_matrix.hpp"
#include "host/exchange/read_options.hpp"

namespace pufstation::exchange {

struct ChallengeList {
  BitMatrix challenges;
  std::string encoding;  // for people
};

// The challenges of any file that `import` reads, or a bare list of them, as they stand in it.
ChallengeList read_challenge_list(const std::filesystem::path& path, const ReadOptions& options,
                                  Progress* progress = nullptr);

// For `--challenges file:`. Each has `bits` bits. A table of readouts lists a challenge once for
// each board and round; from such a table, each is taken once.
BitMatrix read_challenges(const std::filesystem::path& path, std::size_t bits,
                          const Warn& warn = {});

}  // namespace pufstation::exchange
