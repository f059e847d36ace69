#include "host/report/page/findings.hpp"

#include <fmt/core.h>

namespace pufstation::report {
namespace {

Subject subject_of(const api::StudyResult& study, const api::StudyPoint& point) {
  return {.name = point.has_value() ? fmt::format("{} = {}", study.sweep(), point.value())
                                    : point.puf(),
          .origin = "simulated",
          .settings = {{"PUF", point.puf()},
                       {"Chips", std::to_string(study.instances())},
                       {"Base challenges", std::to_string(study.base_challenges())},
                       {"Noise", fmt::format("{}", study.noise())},
                       {"Challenge seed", std::to_string(study.seed())},
                       {"Fleet seed", std::to_string(study.fleet_seed())}},
          .bitflip = point.scores()};
}

}  // namespace

Findings findings_of(const api::StudyResult& study) {
  if (study.points().empty()) {
    return {"Study: " + study.design().puf(), {subject_of(study, study.design())}};
  }
  Findings findings{.title = fmt::format("Study: {} to {}", study.points().begin()->puf(),
                                         study.points().rbegin()->puf()),
                    .swept = study.sweep()};
  for (const api::StudyPoint& point : study.points()) {
    findings.subjects.push_back(subject_of(study, point));
    findings.swept_values.push_back(point.value());
  }
  return findings;
}

}  // namespace pufstation::report
