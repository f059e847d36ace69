#include <map>

#include "host/base/text.hpp"
#include "host/report/text/entropy_phrases.hpp"
#include "host/report/text/phrases.hpp"
#include "host/report/text/table.hpp"
#include "host/report/text/view.hpp"

namespace pufstation::report {
namespace {

using Sweep = api::AnalyzeDelayResult;

std::string mark(const Sweep& sweep, std::uint32_t delay) {
  if (sweep.has_best_delay() && delay == sweep.best_delay()) return "best";
  const auto& tied = sweep.tied_delays();
  return std::count(tied.begin(), tied.end(), delay) > 0 ? "tied" : "";
}

std::string cloning_cell(const api::DelayPoint& point) {
  return point.has_cloning_error() ? percent(point.cloning_error()) : "-";
}

std::string sweep_table(const Sweep& sweep) {
  Table table({">Delay", ">H(1,1)", ">Entropy rate", ">Voted error", ">h(error)", ">Net rate",
               "95 % interval", ">Cloning error", ">Usable", ""});
  for (const api::DelayPoint& point : sweep.delays()) {
    const int decimals = point.has_cloning_error() ? 4 : 2;
    const api::UsableResponses& usable = point.usable_responses();
    table.add({std::to_string(point.delay()),
               figure(point.has_first_order_rate(), point.first_order_rate(), decimals),
               point.has_entropy_rate() || !point.has_bits()
                   ? figure(point.has_entropy_rate(), point.entropy_rate(), decimals)
                   : fmt::format("raw {:.3f} bits", point.bits()),
               figure(true, point.voted_error()), figure(true, point.correction_cost()),
               figure(point.has_net_rate(), point.net_rate(), decimals),
               point.has_net_rate_interval() ? interval(point.net_rate_interval(), 3) : "-",
               cloning_cell(point), figure(usable.has_linear_fall(), usable.linear_fall(), 0),
               mark(sweep, point.delay())});
  }
  return table.str();
}

std::string sweep_text(const Sweep& sweep) {
  return fmt::format("{}\nBits per bit, from {} by {}; upper bounds on unpredictability.\n{}",
                     describe(sweep.provenance()),
                     entropy_name(sweep.order(), sweep.bits_per_response()), sweep.estimator(),
                     sweep_table(sweep));
}

// Of a sweep, or of tuning.
template <class Result>
std::string verdict(const Result& result) {
  if (!result.has_best_delay()) return "No delay can be chosen.\n";
  std::string text = fmt::format("Best delay: {}.", result.best_delay());
  if (const auto& tied = result.tied_delays(); !tied.empty()) {
    text += fmt::format(" It cannot be told from {}.", format_numbers({tied.begin(), tied.end()}));
  }
  if (result.best_at_edge())
    text += " It is at the edge of the sweep; a better one may lie beyond.";
  return paragraph(text);
}

std::string side_by_side(const std::vector<const Sweep*>& sweeps) {
  constexpr std::size_t kColumnsEach = 3;
  std::vector<std::string> headings = {">Delay"};
  std::map<std::uint32_t, std::vector<std::string>> rows;
  for (const Sweep* sweep : sweeps) {
    for (const api::DelayPoint& point : sweep->delays()) {
      std::vector<std::string>& row = rows[point.delay()];
      row.resize(1 + kColumnsEach * sweeps.size(), "-");
      row[0] = std::to_string(point.delay());
      row[headings.size()] = figure(point.has_entropy_rate(), point.entropy_rate(), 3);
      row[headings.size() + 1] = figure(point.has_net_rate(), point.net_rate(), 3);
      row[headings.size() + 2] = cloning_cell(point);
    }
    headings.insert(headings.end(),
                    {">" + sweep->provenance().run() + ": rate", ">net", ">cloning"});
  }
  Table table(headings);
  for (const auto& [delay, row] : rows) table.add(row);
  return table.str();
}

std::string render_delay(const Sweep& result) {
  std::vector<const Sweep*> sweeps = {&result};
  for (const Sweep& other : result.beside()) sweeps.push_back(&other);
  std::string text;
  for (const Sweep* sweep : sweeps) {
    text +=
        fmt::format("{}{}\n{}Intervals use a sample of {}.\n{}", text.empty() ? "" : "\n",
                    sweep_text(*sweep), verdict(*sweep),
                    counted(sweep->sample_challenges(), "challenge"), cautions(sweep->cautions()));
  }
  return sweeps.size() == 1 ? text : text + "\n" + side_by_side(sweeps);
}

std::string render_tuning(const api::TuneDelayResult& result) {
  return fmt::format("{}\n{}{}\n{}{} of {}image {}.\n", sweep_text(result.sweep()),
                     sweep_text(result.refined()), cautions(result.refined().cautions()),
                     verdict(result),
                     result.stored() ? "It is now the default" : "It was not stored as the default",
                     result.simulated() ? "the simulated " : "", result.image());
}

std::string render_reproduction(const api::ReproduceEntropyRateResult& result) {
  Table table({"At delay 8", ">Model", ">Paper"});
  for (const api::PaperComparison& row : result.comparisons()) {
    if (row.figure() == "best_delay") continue;
    std::string name = row.figure();
    std::ranges::replace(name, '_', ' ');
    name[0] = static_cast<char>(std::toupper(name[0]));
    const int decimals = row.figure() == "voted_error" ? 4 : 3;
    table.add({name, figure(row.has_model(), row.model(), decimals),
               figure(true, row.paper(), decimals)});
  }
  return fmt::format(
      "{}\n{}\n{}\n{}{}\n{}{}", sweep_text(result.random()),
      side_by_side({&result.random(), &result.gray()}), table.str(), verdict(result.random()),
      paragraph(fmt::format("The paper's best delay is {:.0f}. Its voted error and Gray entropy "
                            "rate are worked back from its other figures.",
                            result.comparisons(0).paper())),
      paragraph(result.caveat()), cautions(result.random().cautions()));
}

const TextView kDelay(render_delay);
const TextView kTuning(render_tuning);
const TextView kReproduction(render_reproduction);

}  // namespace
}  // namespace pufstation::report
