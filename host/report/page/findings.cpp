#include "host/report/page/findings.hpp"

#include <fmt/core.h>

namespace pufstation::report {
namespace {

Subject subject_of(const api::StudyRequest& request, const api::StudyResult& study,
                   const api::StudyPoint& point) {
  const bool noisy = study.noise() > 0;
  return {.name = point.has_value() ? fmt::format("{} = {}", study.sweep(), point.value())
                                    : point.puf(),
          .origin = "simulated",
          .settings = {{"PUF", point.puf()},
                       {"Chips", std::to_string(study.instances())},
                       {"Base challenges", std::to_string(study.base_challenges())},
                       {"Noise", fmt::format("{}", study.noise())},
                       {"Rounds", noisy ? std::to_string(request.rounds()) : ""},
                       {"Votes", noisy ? std::to_string(request.votes()) : ""},
                       {"Delay", request.has_delay() ? std::to_string(request.delay()) : ""},
                       {"Challenge seed", std::to_string(study.seed())},
                       {"Fleet seed", std::to_string(study.fleet_seed())}},
          .bitflip = point.scores(),
          .is_fitted = request.puf().puf() == "hbn"};
}

}  // namespace

Findings findings_of(const api::StudyRequest& request, const api::StudyResult& study) {
  if (study.points().empty()) {
    return {"Study: " + study.design().puf(), {subject_of(request, study, study.design())}};
  }
  Findings findings{.title = fmt::format("Study: {} to {}", study.points().begin()->puf(),
                                         study.points().rbegin()->puf()),
                    .swept = study.sweep()};
  for (const api::StudyPoint& point : study.points()) {
    findings.subjects.push_back(subject_of(request, study, point));
    findings.swept_values.push_back(point.value());
  }
  return findings;
}

}  // namespace pufstation::report
