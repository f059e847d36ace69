#include <algorithm>
#include <numeric>

#include "host/analysis/chips/screening.hpp"
#include "host/base/text.hpp"
#include "host/daemon/operation.hpp"
#include "host/daemon/run_choice.hpp"
#include "proto/chips.pb.h"

namespace pufstation::daemon {
namespace {

api::ChipFindings findings_for(std::size_t board, const chips::Screening& screening,
                               const OpenFleet& opened) {
  const chips::Survey& survey = screening.surveys[board];
  const chips::Verdict& verdict = screening.verdicts[board];
  api::ChipFindings findings;
  findings.set_serial(opened.boards[board].serial);
  findings.set_flagged(verdict.is_flagged());
  if (survey.entropy) findings.set_entropy(*survey.entropy);
  if (screening.plan.spectral_threshold) findings.set_spectral_peak(survey.spectrum.peak);

  if (verdict.has_low_entropy) {
    findings.add_reasons(fmt::format("low entropy: {:.3f} bits per bit", findings.entropy()));
  }
  if (verdict.is_periodic) {
    findings.set_period(survey.period.challenges);
    findings.set_safe_challenges(survey.period.challenges);
    findings.add_reasons(fmt::format("periodic: only the first {} challenges are safe to use",
                                     survey.period.challenges));
  }
  if (verdict.has_stuck_bits) {
    std::vector<std::string> positions;
    for (const std::uint32_t position : survey.constant_positions) {
      findings.add_stuck_positions(position + 1);
      positions.push_back(std::to_string(position + 1));
    }
    findings.add_reasons("stuck bits: position " + list_some(positions));
  }
  if (const auto& neighbour = verdict.neighbour) {
    findings.set_nearest(opened.boards[neighbour->board].serial);
    findings.set_nearest_distance(neighbour->distance);
    if (neighbour->is_duplicate) {
      findings.add_reasons(fmt::format("near-duplicate of {}: distance {:.3f}", findings.nearest(),
                                       neighbour->distance));
    }
  }
  return findings;
}

void add_spectra(const chips::Screening& screening, const OpenFleet& opened,
                 api::AnalyzeChipsResult& result) {
  std::vector<std::size_t> by_peak(opened.boards.size());
  std::iota(by_peak.begin(), by_peak.end(), 0);
  std::ranges::stable_sort(by_peak, std::greater(), [&](std::size_t board) {
    return screening.surveys[board].spectrum.peak;
  });
  const auto add = [&](std::size_t board, const char* role) {
    api::ChipSpectrum& spectrum = *result.add_spectra();
    spectrum.set_serial(opened.boards[board].serial);
    spectrum.set_role(role);
    const std::vector<double>& bands = screening.surveys[board].spectrum.bands;
    spectrum.mutable_power()->Add(bands.begin(), bands.end());
  };
  add(by_peak.front(), "strongest");
  if (by_peak.size() > 1) add(by_peak[by_peak.size() / 2], "median");
}

void add_cautions(const chips::Screening& screening, api::AnalyzeChipsResult& result) {
  if (!screening.plan.spectral_threshold) {
    result.add_cautions(fmt::format("Periods cannot be seen in fewer than {} challenges.",
                                    chips::Signals::kLeastChallenges));
  }
  if (!screening.can_see_stuck_bits) {
    result.add_cautions(
        "Stuck bits cannot be told from biased ones in so few unrelated challenges.");
  }
  if (screening.challenges_are_close) {
    result.add_cautions(
        "Neighbouring challenges are alike, which makes sound chips look periodic, biased and like "
        "each other. The tests allow for that, and so can miss a bad chip; screen with random "
        "challenges in a random order.");
  }
  if (screening.surveys.size() == 1)
    result.add_cautions("One board has no fleet to be compared with.");
}

api::AnalyzeChipsResult analyze_chips(const api::AnalyzeChipsRequest& request, Call& call) {
  const OpenFleet opened = open_fleet(request.run(), call);
  const chips::Screening screening =
      chips::screen_chips(*opened.fleet, request.false_alarms(), call.progress);
  api::AnalyzeChipsResult result;
  *result.mutable_provenance() = opened.provenance;
  result.set_false_alarms(request.false_alarms());
  result.set_flagged_boards(std::ranges::count_if(screening.verdicts, &chips::Verdict::is_flagged));
  result.set_distinct_chips(screening.distinct_chips);
  result.set_unrelated_chips(screening.unrelated_chips);
  result.set_symbol_bits(screening.plan.symbol_bits);
  result.set_compared_bits(screening.plan.leading_bits);
  for (std::size_t board = 0; board < opened.boards.size(); ++board) {
    *result.add_per_board() = findings_for(board, screening, opened);
  }
  if (screening.plan.spectral_threshold) {
    result.set_spectral_threshold(*screening.plan.spectral_threshold);
    result.set_spectrum_challenges(std::min(opened.challenges, chips::Signals::kMostChallenges));
    add_spectra(screening, opened, result);
  }
  add_cautions(screening, result);
  return result;
}

const Operation kOperation(analyze_chips);

}  // namespace
}  // namespace pufstation::daemon
