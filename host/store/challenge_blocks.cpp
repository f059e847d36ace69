#include "host/store/challenge_blocks.hpp"

#include <xxhash.h>

#include <algorithm>

#include "host/base/error.hpp"
#include "host/base/random.hpp"
#include "host/store/checksum.hpp"

namespace pufstation::store {
namespace {

constexpr std::size_t kBlockBytes = 32768;

std::int64_t checksum(ByteSpan bits, std::size_t first, std::size_t count) {
  return checksum_bytes(bits, derive_seed(first, count));
}

}  // namespace

std::string digest_challenges(const BitMatrix& challenges) {
  const XXH128_hash_t hash =
      XXH3_128bits_withSeed(challenges.bytes().data(), challenges.bytes().size(),
                            derive_seed(challenges.rows(), challenges.width()));
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

void write_challenges(Database& database, const Run& run, const BitMatrix& challenges) {
  if (challenges.width() == 0) return;
  const std::size_t per_block = std::max<std::size_t>(1, kBlockBytes / challenges.row_bytes());
  Statement insert = database.query("INSERT INTO challenge_blocks VALUES (?, ?, ?, ?, ?)");
  for (std::size_t first = 0; first < challenges.rows(); first += per_block) {
    const std::size_t count = std::min(per_block, challenges.rows() - first);
    const ByteSpan bits = challenges.bytes(first, count);
    insert.bind(run.id, first, count, checksum(bits, first, count), bits).step();
  }
}

BitMatrix read_challenges(Database& database, const Run& run, std::size_t first,
                          std::size_t count) {
  BitMatrix challenges(count, run.settings.puf.challenge_bits);
  if (challenges.bytes().empty()) return challenges;
  Statement rows = database.query(
      "SELECT first, count, checksum, bits FROM challenge_blocks WHERE run_id = ?1 AND first < ?3 "
      "AND first >= (SELECT max(first) FROM challenge_blocks WHERE run_id = ?1 AND first <= ?2) "
      "ORDER BY first",
      run.id, first, first + count);
  const std::size_t row_bytes = challenges.row_bytes();
  std::size_t next = first;
  while (rows.step()) {
    std::size_t block_first = 0;
    std::size_t block_count = 0;
    rows.read(block_first, block_count);
    const ByteSpan bits = rows.blob(3);
    if (block_first > next || block_first + block_count <= next ||
        bits.size() != block_count * row_bytes ||
        rows.integer(2) != checksum(bits, block_first, block_count)) {
      break;
    }
    const std::size_t taken = std::min(block_first + block_count, first + count) - next;
    copy_bytes(bits.subspan((next - block_first) * row_bytes, taken * row_bytes),
               challenges.bytes().subspan((next - first) * row_bytes));
    next += taken;
  }
  if (next != first + count) {
    throw Failure("the challenges of run '{}' are damaged from number {}; restore a copy of {}",
                  run.name, next + 1, database.path().string());
  }
  return challenges;
}

}  // namespace pufstation::store
