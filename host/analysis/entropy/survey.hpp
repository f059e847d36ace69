#pragma once

#include "host/analysis/entropy/symbols.hpp"
#include "host/analysis/estimators/estimator.hpp"
#include "host/base/progress.hpp"
#include "host/bits/fleet.hpp"

namespace pufstation::entropy {

using estimators::Method;
using estimators::Tally;

struct SurveyPlan {
  Method method = Method::kCdmDber;
  Symbols symbols;
  std::vector<Window> windows;
  // Symbols wider than one position are cut after shuffling the positions, afresh every few
  // groups. Short runs are gone through up to 32 times, until they give this many columns.
  std::size_t least_columns = 0;
};

// What one window of boards gave.
struct Survey {
  // ones[c] bits were 1 on exactly c boards. Includes responses after the last whole group.
  std::vector<std::uint64_t> ones;
  // Both are empty for one-bit symbols, whose estimates follow from `ones`.
  Tally whole;
  Tally narrow;
  std::size_t passes = 1;
};

// One pass over the reference responses, in parallel and in bounded memory. Advances `progress` by
// the challenges read.
std::vector<Survey> survey(const Fleet& fleet, const SurveyPlan& plan, Progress& progress);

}  // namespace pufstation::entropy
