#include "host/exchange/challenge_index.hpp"

#include <sys/mman.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "host/base/error.hpp"
#include "host/exchange/limits.hpp"

namespace pufstation::exchange {
namespace {

// A table that is probed at random would otherwise spend its time on faults and address lookups.
void prefer_huge_pages(void* start, std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr)
    madvise(start, bytes, MADV_HUGEPAGE);
}

}  // namespace

std::vector<std::uint32_t> ChallengeIndex::identify(const BitMatrix& rows) {
  constexpr std::size_t kBatch = 32;
  std::vector<std::uint32_t> numbers(rows.rows());
  for (std::size_t first = 0; first < rows.rows(); first += kBatch) {
    const std::size_t end = std::min(first + kBatch, rows.rows());
    make_room(kBatch);
    for (std::size_t at = first; at < end; ++at) {
      numbers[at] = XXH3_64bits(rows.row(at).data(), rows.row_bytes());
      __builtin_prefetch(&slots_[home_of(numbers[at])]);
    }
    for (std::size_t at = first; at < end; ++at)
      numbers[at] = find_or_add(rows.row(at), numbers[at]);
  }
  return numbers;
}

// Slots are in the order of their hashes, so growing walks both tables front to back.
void ChallengeIndex::make_room(std::size_t more) {
  const std::size_t needed = (challenges_.rows() + more) * 3 / 2;
  if (needed <= slots_.size()) return;
  std::vector<Slot> old;
  old.reserve(std::bit_ceil(needed));
  prefer_huge_pages(old.data(), old.capacity() * sizeof(Slot));
  old.resize(std::bit_ceil(needed));
  old.swap(slots_);
  for (const Slot slot : old) {
    if (slot.number_from_one == 0) continue;
    std::size_t at = home_of(slot.hash);
    while (slots_[at].number_from_one != 0) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = slot;
  }
}

std::uint32_t ChallengeIndex::find_or_add(ByteSpan row, std::uint32_t hash) {
  std::size_t at = home_of(hash);
  for (; slots_[at].number_from_one != 0; at = (at + 1) & (slots_.size() - 1)) {
    const std::uint32_t number = slots_[at].number_from_one - 1;
    if (slots_[at].hash == hash && std::ranges::equal(row, challenges_.row(number))) return number;
  }
  if (challenges_.rows() == kMostChallenges) {
    throw BadInput("there are over {} challenges; split the data into runs", kMostChallenges);
  }
  challenges_.append(row);
  slots_[at] = {hash, static_cast<std::uint32_t>(challenges_.rows())};
  return challenges_.rows() - 1;
}

}  // namespace pufstation::exchange
