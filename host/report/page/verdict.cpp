#include "host/report/page/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/base/text.hpp"
#include "host/report/text/phrases.hpp"

namespace pufstation::report {
namespace {

using Sentences = std::vector<std::string>;

void introduce(const Subject& subject, Sentences& text) {
  if (!subject.provenance) {
    return text.push_back(fmt::format("{}, on {} (simulated).", subject.name,
                                      counted(subject.bitflip->per_board_size(), "chip")));
  }
  const api::Provenance& run = *subject.provenance;
  text.push_back(fmt::format("Run {} ({}) has {}{}{}.", subject.name, subject.origin,
                             counted(run.boards(), "board"), run.puf().empty() ? "" : ": ",
                             run.puf()));
  if (!run.complete()) text.emplace_back("It is incomplete, and only a part is used.");
}

void judge_sweep(const api::AnalyzeDelayResult& sweep, const api::Provenance& shown,
                 Sentences& text) {
  const auto best = std::ranges::find(sweep.delays(), sweep.best_delay(), &api::DelayPoint::delay);
  if (sweep.has_best_delay() && best != sweep.delays().end()) {
    const std::string tied =
        format_numbers({sweep.tied_delays().begin(), sweep.tied_delays().end()});
    text.push_back(fmt::format(
        "The best delay is {}, with a net rate of {:.3f} bits per response bit{}{}.", best->delay(),
        best->net_rate(), tied.empty() ? "" : "; it cannot be told from " + tied,
        sweep.best_at_edge() ? "; it is at the edge of the sweep" : ""));
  }
  text.push_back(fmt::format("What follows is at delay {}.", shown.delay()));
}

void judge_quality(const api::AnalyzeQualityResult& quality, Sentences& text) {
  std::string sentence = fmt::format("Ones make {} of the responses", percent(quality.ones()));
  if (quality.has_inter_distance()) {
    sentence += fmt::format("; two boards differ in {} of their bits (ideally 50 %)",
                            percent(quality.inter_distance()));
  }
  if (quality.has_intra_distance()) {
    sentence += fmt::format("; two rounds of one board differ in {} (ideally 0)",
                            percent(quality.intra_distance()));
  }
  text.push_back(sentence + ".");
}

void judge_flips(const api::BitflipScores& scores, Sentences& text) {
  if (!scores.has_mean_i2o1() || !scores.has_mean_i2o1_ideal()) return;
  const bool above_ideal = scores.has_mean_i2o1_interval() &&
                           scores.mean_i2o1_interval().low() > scores.mean_i2o1_ideal();
  text.push_back(fmt::format(
      "Mean I2O1 is {:.4f}, where an ideal PUF would score {:.4f} on this sample{}.",
      scores.mean_i2o1(), scores.mean_i2o1_ideal(),
      above_ideal ? ", so a response says something about those one bit flip away" : ""));
  if (scores.corrected().round_distance() == 0) return;
  text.push_back(fmt::format("Noise flatters that score: corrected, it is {:.4f} against {:.4f}.",
                             scores.corrected().mean_i2o1(), scores.corrected().mean_i2o1_ideal()));
}

// A rate too uncertain for a cloning error is given roughly.
std::string rate_phrase(const api::EntropyFigure& entropy) {
  return entropy.has_cloning_error() ? figure(true, entropy.entropy_rate(), 3)
                                     : "about " + figure(true, entropy.entropy_rate(), 2);
}

void judge_entropy(const api::EntropyFigure& entropy, Sentences& text) {
  if (!entropy.has_entropy_rate()) return;
  const std::string cloning =
      entropy.has_cloning_error()
          ? "; it corresponds to a cloning error of " + percent(entropy.cloning_error())
          : "";
  text.push_back(
      fmt::format("The entropy rate at order {} is {} bits per response bit, an upper bound on "
                  "unpredictability{}.",
                  entropy.order(), rate_phrase(entropy), cloning));
}

// The sweep repeats most of what is said at the delay shown.
void add_cautions(const Subject& subject, Sentences& text) {
  const auto add = [&](const auto& cautions) {
    for (const std::string& caution : cautions) {
      const auto says_it = [&](const std::string& said) { return caution.ends_with(said); };
      if (std::ranges::none_of(text, says_it)) text.push_back(caution);
    }
  };
  if (subject.entropy) add(subject.entropy->cautions());
  if (subject.sweep) add(subject.sweep->cautions());
}

void judge_chips(const api::AnalyzeChipsResult& chips, Sentences& text) {
  if (std::cmp_less(chips.distinct_chips(), chips.per_board_size())) {
    text.push_back(fmt::format("The {} hold only {}.", counted(chips.per_board_size(), "board"),
                               counted(chips.distinct_chips(), "distinct chip")));
  }
  std::vector<std::string> flagged;
  for (const api::ChipFindings& chip : chips.per_board()) {
    if (chip.flagged()) flagged.push_back(chip.serial());
  }
  const char* const screening =
      chips.cautions().empty() ? "Screening" : "Such screening as the run allows";
  text.push_back(flagged.empty()
                     ? fmt::format("{} flags no chip.", screening)
                     : fmt::format("Screening flags {}: {}.", counted(flagged.size(), "chip"),
                                   list_some(flagged, 4)));
}

std::string judge(const Subject& subject) {
  Sentences text;
  introduce(subject, text);
  if (subject.sweep) judge_sweep(*subject.sweep, *subject.provenance, text);
  if (subject.quality) judge_quality(*subject.quality, text);
  if (subject.bitflip) judge_flips(*subject.bitflip, text);
  if (subject.entropy) judge_entropy(subject.entropy->chosen(), text);
  add_cautions(subject, text);
  if (subject.chips) judge_chips(*subject.chips, text);
  return fmt::format("{}", fmt::join(text, " "));
}

std::string judge_designs(const Findings& findings) {
  const bool is_noisy = findings.subjects.front().bitflip->has_corrected();
  const auto score = [&](const Subject& subject) {
    return is_noisy ? subject.bitflip->corrected().mean_i2o1() : subject.bitflip->mean_i2o1();
  };
  const auto [best, worst] = std::ranges::minmax_element(findings.subjects, {}, score);
  return fmt::format(
      "Of {}, each on {} (simulated), {} has the lowest mean I2O1{}, {:.4f}, and {} the highest, "
      "{:.4f}. An ideal PUF would score {:.4f} on this sample.",
      counted(findings.subjects.size(), "design"), counted(best->bitflip->per_board_size(), "chip"),
      best->name, is_noisy ? " corrected for noise" : "", score(*best), worst->name, score(*worst),
      is_noisy ? best->bitflip->corrected().mean_i2o1_ideal() : best->bitflip->mean_i2o1_ideal());
}

}  // namespace

std::vector<std::string> verdict_of(const Findings& findings) {
  std::vector<std::string> paragraphs;
  if (findings.swept.empty()) {
    std::ranges::transform(findings.subjects, std::back_inserter(paragraphs), judge);
  } else {
    paragraphs.push_back(judge_designs(findings));
  }
  if (std::ranges::any_of(findings.subjects, &Subject::is_fitted)) {
    paragraphs.emplace_back(
        "The simulated HBN was fitted to published figures, so agreement with them is calibration "
        "and not evidence about silicon.");
  }
  return paragraphs;
}

}  // namespace pufstation::report
