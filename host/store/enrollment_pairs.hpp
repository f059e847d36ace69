#pragma once

#include "host/store/enrollments.hpp"

// An enrollment's secret challenge-response pairs. Writers hold a Transaction.
namespace pufstation::store {

struct Pairs {
  BitMatrix challenges;
  Responses responses;
};

void add_pairs(Database& database, std::int64_t enrollment_id, const Pairs& pairs);
std::uint64_t pairs_left(Database& database, std::int64_t enrollment_id);

// Marks `count` unspent pairs as spent and returns them. Commit before sending one to a board.
// Damaged pairs are marked too, and skipped; if too few others remain, nothing is returned.
std::optional<Pairs> spend_pairs(Database& database, const Enrollment& enrollment,
                                 const PufSpec& puf, std::size_t count);

// Appends every challenge of that length that this serial was ever given, spent or not.
void append_issued_challenges(Database& database, std::string_view serial, BitMatrix& challenges);

// The serials of active enrollments with unspent pairs that fail their checksum.
std::vector<std::string> serials_with_damaged_pairs(Database& database);

}  // namespace pufstation::store
