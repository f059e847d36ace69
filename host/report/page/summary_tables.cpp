#include "host/report/page/summary_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/report/text/phrases.hpp"

namespace pufstation::report {
namespace {

using Entries = std::vector<std::pair<std::string, std::string>>;

template <class Value>
std::string text_if(bool is_defined, const Value& value) {
  return is_defined ? fmt::format("{}", value) : "";
}

std::string number(bool is_defined, double value) {
  return text_if(is_defined, figure(true, value));
}

std::string number(bool is_defined, double value, bool has_interval, const api::Interval& range) {
  return number(is_defined, value) +
         text_if(is_defined && has_interval, " (" + interval(range) + ")");
}

Entries provenance_of(const Subject& subject) {
  Entries entries = {{"Origin", subject.origin}};
  if (subject.provenance) {
    const api::Provenance& run = *subject.provenance;
    entries.insert(
        entries.end(),
        {{"PUF", run.puf()},
         {"Image", run.image()},
         {"Boards", grouped(run.boards())},
         {"Boards left out", fmt::format("{}", fmt::join(run.boards_left_out(), ", "))},
         {"Challenges", fmt::format("{} ({})", grouped(run.challenges()), run.challenge_kind())},
         {"Challenge bits", text_if(run.challenge_bits() > 0, run.challenge_bits())},
         {"Response bits", grouped(run.response_bits())},
         {"Rounds", grouped(run.rounds())},
         {"Votes", text_if(run.has_votes(), run.votes())},
         {"Delay shown", text_if(run.has_delay(), run.delay())},
         {"Temperature (°C)", text_if(run.has_temperature(), run.temperature())},
         {"Voltage (V)", text_if(run.has_voltage(), run.voltage())},
         {"Tags", fmt::format("{}", fmt::join(run.tags(), ", "))}});
  }
  entries.insert(entries.end(), subject.settings.begin(), subject.settings.end());
  return entries;
}

// An analysis that was not made has none of its optional figures.
template <class Result>
const Result& or_empty(const std::optional<Result>& result) {
  return result ? *result : Result::default_instance();
}

// The verdict, just above the table, spells them out.
template <class Result>
std::string with_cautions(const std::string& cell, const std::optional<Result>& result) {
  return cell + text_if(!cell.empty() && !result->cautions().empty(), "; see the cautions above");
}

Entries results_of(const Subject& subject) {
  const api::AnalyzeQualityResult& quality = or_empty(subject.quality);
  const api::BitflipScores& flips = or_empty(subject.bitflip);
  const api::EntropyFigure& entropy = or_empty(subject.entropy).chosen();
  const api::AnalyzeDelayResult& sweep = or_empty(subject.sweep);
  const auto found = std::ranges::find(sweep.delays(), sweep.best_delay(), &api::DelayPoint::delay);
  const api::DelayPoint& best =
      sweep.has_best_delay() ? *found : api::DelayPoint::default_instance();
  return {
      {"Best delay", text_if(sweep.has_best_delay(), sweep.best_delay())},
      {"Net rate there",
       with_cautions(number(best.has_net_rate(), best.net_rate(), best.has_net_rate_interval(),
                            best.net_rate_interval()),
                     subject.sweep)},
      {"Cloning error, by net rate",
       with_cautions(number(best.has_cloning_error(), best.cloning_error(),
                            best.has_cloning_error_interval(), best.cloning_error_interval()),
                     subject.sweep)},
      {"Share of ones", number(subject.quality.has_value(), quality.ones())},
      {"Inter distance", number(quality.has_inter_distance(), quality.inter_distance())},
      {"Intra distance", number(quality.has_intra_distance(), quality.intra_distance())},
      {"Mean I2O1", number(flips.has_mean_i2o1(), flips.mean_i2o1(), flips.has_mean_i2o1_interval(),
                           flips.mean_i2o1_interval())},
      {"Ideal PUF's I2O1", number(flips.has_mean_i2o1_ideal(), flips.mean_i2o1_ideal())},
      {"A2O1",
       number(flips.has_a2o1(), flips.a2o1(), flips.has_a2o1_interval(), flips.a2o1_interval())},
      {"Entropy rate",
       with_cautions(number(entropy.has_entropy_rate(), entropy.entropy_rate(),
                            entropy.has_entropy_rate_interval(), entropy.entropy_rate_interval()),
                     subject.entropy)},
      {"Cloning error, by entropy rate",
       with_cautions(number(entropy.has_cloning_error(), entropy.cloning_error(),
                            entropy.has_cloning_error_interval(), entropy.cloning_error_interval()),
                     subject.entropy)},
      {"Estimator",
       text_if(entropy.has_entropy_rate(),
               fmt::format("{}, order {}, {} per response", or_empty(subject.entropy).estimator(),
                           entropy.order(), counted(entropy.bits_per_response(), "bit")))},
      {"Flagged chips",
       text_if(subject.chips.has_value(), or_empty(subject.chips).flagged_boards())}};
}

TextTable transposed(const TextTable& table) {
  TextTable turned(table.front().size());
  for (const std::vector<std::string>& row : table) {
    for (std::size_t column = 0; column < row.size(); ++column)
      turned[column].push_back(row[column]);
  }
  return turned;
}

TextTable tabulate(const Findings& findings, Entries (*entries_of)(const Subject&)) {
  const std::size_t width = findings.subjects.size() + 1;
  TextTable table = {{""}};
  for (const Subject& subject : findings.subjects) {
    table.front().push_back(subject.name);
    for (const auto& [name, value] : entries_of(subject)) {
      auto row = std::ranges::find(table, name, [](const auto& cells) { return cells.front(); });
      if (row == table.end()) row = table.emplace(row, width, "");
      row->front() = name;
      (*row)[table.front().size() - 1] = value;
    }
  }
  std::erase_if(table, [](const auto& row) {
    return std::all_of(row.begin() + 1, row.end(), [](const auto& cell) { return cell.empty(); });
  });
  return findings.swept.empty() ? table : transposed(table);
}

}  // namespace

TextTable provenance_table(const Findings& findings) { return tabulate(findings, provenance_of); }

TextTable results_table(const Findings& findings) { return tabulate(findings, results_of); }

}  // namespace pufstation::report
