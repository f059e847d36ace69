#pragma once

#include "host/report/page/figure.hpp"

namespace pufstation::report {

// gnuplot commands that draw `figure` into STEM.svg and STEM.pdf.
std::string plot_script(const Figure& figure, std::string_view stem);

// A gnuplot string that is `text` and nothing more, whatever it holds.
std::string plot_string(std::string_view text);

}  // namespace pufstation::report
