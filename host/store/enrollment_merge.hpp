#pragma once

#include "host/store/sqlite.hpp"

namespace pufstation::store {

struct EnrollmentTotals {
  std::size_t added = 0;
  std::vector<std::pair<std::string, std::string>> twins;  // active serials of one chip
};

// Adds the enrollments, pairs and events that `target` lacks. What is spent, replaced or revoked in
// either stays so. Throws BadInput if the two have different chips under one serial, and Failure
// if `source` is damaged. The caller holds a Transaction on `target`.
void merge_enrollments(Database& target, Database& source, EnrollmentTotals& totals);

}  // namespace pufstation::store
