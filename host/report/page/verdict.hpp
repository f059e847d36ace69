#pragma once

#include "host/report/page/findings.hpp"

namespace pufstation::report {

// What the findings amount to, in plain text: a paragraph for each run, or one for a sweep.
std::vector<std::string> verdict_of(const Findings& findings);

}  // namespace pufstation::report
