#pragma once

#include <functional>

#include "host/base/progress.hpp"
#include "host/store/enrollment_merge.hpp"
#include "host/store/runs.hpp"

namespace pufstation::store {

struct MergeTotals {
  std::size_t runs = 0;
  std::size_t boards = 0;
  std::uint64_t readouts = 0;
  EnrollmentTotals enrollments;
};

// Whether two fingerprints are of one chip.
using ChipMatcher = std::function<bool(const PufSpec&, ByteSpan, ByteSpan)>;

// Adds all that `target` lacks of `source`; what it has stays as it is. Runs of one name are one
// run. Throws BadInput on a conflict, and Failure on a damaged block. The caller holds a
// Transaction on `target`, and the locks of the runs.
void merge_database(Database& target, Database& source, const ChipMatcher& is_same_chip,
                    MergeTotals& totals, Progress& progress);

}  // namespace pufstation::store
