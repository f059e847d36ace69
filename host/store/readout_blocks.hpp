#pragma once

#include <algorithm>

#include "host/bits/responses.hpp"
#include "host/store/runs.hpp"

namespace pufstation::store {

// Challenges [first, first + count) of a run.
struct Range {
  std::size_t first = 0;
  std::size_t count = 0;

  std::size_t end() const { return first + count; }
  auto operator<=>(const Range&) const = default;
};

inline Range overlap(Range one, Range other) {
  const std::size_t first = std::max(one.first, other.first);
  return {first, std::max(first, std::min(one.end(), other.end())) - first};
}

// One row of readout_blocks; db/001/10_runs.sql gives the layout.
struct BlockView {
  std::uint32_t delay = 0;
  Range range;
  std::uint64_t unsettled = 0;
  std::int64_t responses_checksum = 0;
  std::int64_t outvoted_checksum = 0;
  ByteSpan responses;
  ByteSpan outvoted;

  // In the order in which `from` reads them.
  static constexpr std::string_view kColumns =
      "delay, first, count, unsettled, responses_checksum, outvoted_checksum, responses";
  // From a row of kColumns, followed by `outvoted` if `with_counts`.
  static BlockView from(const Statement& row, bool with_counts);

  // The checksums cover the bytes and their place, so a block that moved is damaged too.
  bool is_intact(const Run& run, const RunBoard& board, bool with_counts) const;
  // Copies the challenges that it shares with `wanted` into `readouts`, which stands for `wanted`.
  void unpack(const Run& run, Range wanted, Readouts& readouts) const;
};

// Stores `readouts` as those of the challenges from `first` on, which must not be stored yet.
// The caller holds a Transaction.
void write_readouts(Database& database, const Run& run, const RunBoard& board, std::uint32_t delay,
                    std::size_t first, const Readouts& readouts, std::uint64_t unsettled = 0);

}  // namespace pufstation::store
