#pragma once

#include <set>

#include "host/store/enrollments.hpp"

// An enrollment's secret challenge-response pairs. Writers hold a Transaction.
namespace pufstation::store {

struct Pairs {
  BitMatrix challenges;
  Responses responses;
};

void add_pairs(Database& database, std::int64_t enrollment_id, const Pairs& pairs);
// Throws Failure if the count of spent pairs is damaged.
std::uint64_t pairs_left(Database& database, std::int64_t enrollment_id);

// Hands out pairs, within one transaction.
class PairSpender {
 public:
  explicit PairSpender(Database& database) : database_(database) {}

  // Marks `count` unspent pairs as spent and returns them. Commit before sending one to a board.
  // Damaged pairs are skipped; if too few others remain, nothing is marked or returned.
  std::optional<Pairs> spend(const Enrollment& enrollment, const PufSpec& puf, std::size_t count);

 private:
  std::set<std::string> serials_of_chip(const Enrollment& enrollment);

  Database& database_;
  std::vector<std::pair<std::string, Bytes>> signatures_;  // by serial; read when first needed
};

// Appends every challenge of that length that this serial was ever given, spent or not.
void append_issued_challenges(Database& database, std::string_view serial, BitMatrix& challenges);

// The serials of active enrollments with pairs that fail a checksum.
std::vector<std::string> serials_with_damaged_pairs(Database& database);

// Adds the pairs that `target` lacks, and mends its damaged ones. What is spent in either stays so.
// Throws Failure if an active enrollment of `source` has damaged pairs.
void merge_pairs(Database& target, Database& source);

}  // namespace pufstation::store
