#pragma once

#include <optional>

#include "proto/bitflip.pb.h"
#include "proto/chips.pb.h"
#include "proto/entropy.pb.h"
#include "proto/quality.pb.h"

namespace pufstation::report {

// An analysis that the data could not support.
struct Omission {
  std::string topic;
  std::string reason;
};

// What the analyses found in one run, or in one design of a study.
struct Subject {
  std::string name;
  std::string origin;                                         // "simulated", "measured", ...
  std::optional<api::Provenance> provenance;                  // unset in a study
  std::vector<std::pair<std::string, std::string>> settings;  // beyond those of the provenance
  std::optional<api::AnalyzeQualityResult> quality;
  std::optional<api::BitflipScores> bitflip;
  std::optional<api::AnalyzeEntropyResult> entropy;
  std::optional<api::AnalyzeConvergenceResult> convergence;
  std::optional<api::AnalyzeDelayResult> sweep;
  std::optional<api::AnalyzeChipsResult> chips;
  bool is_fitted = false;  // from a model that was fitted to published figures
  std::vector<Omission> omissions;
  std::vector<std::string> cautions;
};

struct Findings {
  std::string title;
  std::vector<Subject> subjects;
  // For a study with a sweep: the parameter, and its value in each subject.
  std::string swept;
  std::vector<double> swept_values;
};

// `request` has its defaults filled in.
Findings findings_of(const api::StudyRequest& request, const api::StudyResult& study);

}  // namespace pufstation::report
