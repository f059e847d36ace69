#pragma once

#include "host/store/enrollments.hpp"

namespace pufstation::enroll {

// Throws BadInput, and revokes none, if one of the serials was never enrolled. Returns the
// enrollments that were active.
std::vector<store::Enrollment> revoke(store::Database& database,
                                      std::span<const std::string> serials,
                                      const std::string& reason);

}  // namespace pufstation::enroll
