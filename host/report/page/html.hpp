#pragma once

#include "host/report/page/findings.hpp"
#include "host/report/page/gnuplot.hpp"

namespace pufstation::report {

// One page that needs no other file and runs no script. Its downloads are inside it.
std::string render_html(const Findings& findings, const std::vector<Drawing>& drawings);

}  // namespace pufstation::report
