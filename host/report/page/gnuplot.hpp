#pragma once

#include "host/base/progress.hpp"
#include "host/report/page/figure.hpp"

namespace pufstation::report {

struct Drawing {
  Figure figure;
  std::string svg;
  std::string pdf;
  std::string csv;
};

// Runs gnuplot once for all of them. Throws Failure if it is missing or fails.
std::vector<Drawing> draw(std::vector<Figure> figures, Progress& progress);

}  // namespace pufstation::report
