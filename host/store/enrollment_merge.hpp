#pragma once

#include "host/store/sqlite.hpp"

namespace pufstation::store {

// Adds the enrollments, pairs and events that `target` lacks. What is spent, replaced or revoked in
// either stays so. Throws BadInput if the two have different chips under one serial, and Failure
// if `source` is damaged. The caller holds a Transaction on `target`. Returns how many enrollments
// were new.
std::size_t merge_enrollments(Database& target, Database& source);

}  // namespace pufstation::store
