#pragma once

#include "host/report/page/findings.hpp"

namespace pufstation::report {

// Plain text. The first row and the first column are headings.
using TextTable = std::vector<std::vector<std::string>>;

// A column for each subject, or for a sweep of designs a row. What no subject has is left out.
TextTable provenance_table(const Findings& findings);
TextTable results_table(const Findings& findings);

}  // namespace pufstation::report
