#include "host/report/text/entropy_phrases.hpp"
#include "host/report/text/phrases.hpp"
#include "host/report/text/table.hpp"
#include "host/report/text/view.hpp"

namespace pufstation::report {
namespace {

std::string render_estimate(const api::EstimateResult& result) {
  Table table({"Estimator", ">Bits"});
  const api::EstimatorBits& bits = result.bits();
  for (int number = 0; number < bits.GetDescriptor()->field_count(); ++number) {
    const auto* field = bits.GetDescriptor()->field(number);
    table.add({field->name(), figure(bits.GetReflection()->HasField(bits, field),
                                     bits.GetReflection()->GetDouble(bits, field), 6)});
  }
  return fmt::format("{} of {}, {} distinct\n\n{}{}", counted(result.samples(), "sample"),
                     counted(result.symbol_bits(), "bit"), grouped(result.distinct_symbols()),
                     table.str(), cautions(result.cautions()));
}

std::string rates_table(const api::AnalyzeEntropyResult& result) {
  Table table({"", ">Raw bits", ">Fair bits", ">Normalised", ">Per bit", "95 % interval",
               ">Cloning error"});
  const auto add = [&](const api::EntropyFigure& row) {
    const api::Interval& cloning = row.cloning_error_interval();
    table.add({entropy_name(row.order(), row.bits_per_response()),
               figure(row.has_bits(), row.bits(), 3),
               figure(row.has_fair_bits(), row.fair_bits(), 3),
               figure(row.has_normalized_bits(), row.normalized_bits(), 3),
               row.has_entropy_rate() && !row.has_cloning_error()
                   ? fmt::format("about {:.2f}", row.entropy_rate())
                   : figure(row.has_entropy_rate(), row.entropy_rate()),
               row.has_entropy_rate_interval() ? interval(row.entropy_rate_interval()) : "-",
               row.has_cloning_error()
                   ? fmt::format("{} ({:.1f} to {:.1f})", percent(row.cloning_error()),
                                 100 * cloning.low(), 100 * cloning.high())
                   : "-"});
  };
  add(result.first_order());
  if (result.chosen().order() * result.chosen().bits_per_response() > 1) add(result.chosen());
  return table.str();
}

std::string usable_phrase(const api::UsableResponses& usable) {
  if (usable.drop_bits() <= 0) return "no limit seen: entropy does not drop with the order";
  if (!usable.drop_resolved()) {
    return fmt::format("no limit seen: the drop of {:.3f} bits is within the error",
                       usable.drop_bits());
  }
  return fmt::format("{:.0f} if entropy falls linearly; {:.0f} by the paper's formula",
                     usable.linear_fall(), usable.as_in_paper());
}

std::string related_figures(const api::AnalyzeEntropyResult& result) {
  Table table({"", ""});
  if (result.has_average_entropy_bits()) {
    table.add(
        {"Average entropy", fmt::format("{:.3f} bits a response, if responses are independent",
                                        result.average_entropy_bits())});
  }
  table.add({"Min-entropy", fmt::format("{:.4f} per bit, by plain shares of these boards",
                                        result.min_entropy_per_bit())});
  if (result.has_usable_responses()) {
    table.add({"Usable responses", usable_phrase(result.usable_responses())});
  }
  if (const auto& across = result.across_chips(); across.has_entropy_rate()) {
    table.add({"Across chips",
               fmt::format("{:.4f} per bit at order {}, {} for the last chip; from {}",
                           across.entropy_rate(), across.order(),
                           figure(across.has_conditional_rate(), across.conditional_rate(), 3),
                           counted(across.challenges(), "challenge"))});
  }
  return table.str();
}

std::string curves_table(const api::AnalyzeEntropyResult& result) {
  Table table({">Symbol bits", ">Fair", ">Across responses", ">Normalised", ">Conditional",
               ">In a response", ">Normalised"});
  const auto at = [](const auto& points, int index) {
    return index < points.size() ? points[index] : api::SymbolSizePoint();
  };
  for (int row = 0; row < std::max(result.by_order_size(), result.by_symbol_size_size()); ++row) {
    const api::SymbolSizePoint order = at(result.by_order(), row);
    const api::SymbolSizePoint width = at(result.by_symbol_size(), row);
    const api::SymbolSizePoint& either = order.has_fair_rate() ? order : width;
    table.add({std::to_string(row + 1), figure(either.has_fair_rate(), either.fair_rate()),
               figure(order.has_raw_rate(), order.raw_rate()),
               figure(order.has_entropy_rate(), order.entropy_rate()),
               figure(order.has_conditional_rate(), order.conditional_rate(), 3),
               figure(width.has_raw_rate(), width.raw_rate()),
               figure(width.has_entropy_rate(), width.entropy_rate())});
  }
  return table.str();
}

std::string render_entropy(const api::AnalyzeEntropyResult& result) {
  std::string text = fmt::format(
      "{}\nEntropy of a {}-bit response by {}. These are upper bounds on "
      "unpredictability.\n{}{}\n{}",
      describe(result.provenance()), result.provenance().response_bits(), result.estimator(),
      rates_table(result), cautions(result.cautions()), related_figures(result));
  if (const std::uint64_t undefined = result.chosen().undefined_columns(); undefined > 0) {
    text += fmt::format("Left out: {} of {}, where the estimate is undefined.\n",
                        grouped(undefined), counted(result.chosen().columns(), "symbol"));
  }
  return text +
         fmt::format("\nPer bit, by symbol size. This and the intervals use a sample of {}.\n{}",
                     counted(result.sample_challenges(), "challenge"), curves_table(result));
}

std::string render_convergence(const api::AnalyzeConvergenceResult& result) {
  std::vector<std::string> headings = {">Boards"};
  std::vector<std::string> settled = {"Settles at"};
  for (const api::ConvergenceCurve& curve : result.curves()) {
    headings.push_back(">" + curve.estimator());
    settled.push_back(curve.has_settled_at() ? grouped(curve.settled_at()) : "not yet");
  }
  Table table(headings);
  for (int row = 0; row < result.curves(0).points_size(); ++row) {
    std::vector<std::string> cells = {grouped(result.curves(0).points(row).boards())};
    for (const api::ConvergenceCurve& curve : result.curves()) {
      cells.push_back(figure(curve.points(row).has_raw_rate(), curve.points(row).raw_rate()));
    }
    table.add(cells);
  }
  table.add(settled);
  return fmt::format(
      "{}\nRaw {} per bit, from a sample of {}.\n{}\nAn estimate has settled if it stays within 1 "
      "% "
      "from at most half of the boards on.\n{}",
      describe(result.provenance()), entropy_name(result.order(), result.bits_per_response()),
      counted(result.sample_challenges(), "challenge"), table.str(), cautions(result.cautions()));
}

std::string render_plan(const api::PlanBoardsResult& result) {
  Table table({"Estimator", ">Boards needed"});
  for (const api::BoardPlan& plan : result.plans()) {
    table.add({plan.estimator(), plan.has_boards_needed()
                                     ? grouped(plan.boards_needed())
                                     : "over " + grouped(result.most_boards())});
  }
  return fmt::format(
      "{}\n{}\nReal responses may need more: 'analyze convergence' shows how a stored run "
      "settles.\n",
      paragraph(
          fmt::format("Simulated {}-bit symbols of independent bits, {:g} % of them ones, hold "
                      "{:.3f} bits. For a mean raw estimate within {:g} bit{} of that:",
                      result.symbol_bits(), 100 * result.ones(), result.true_bits(), result.bias(),
                      result.bias() == 1 ? "" : "s")),
      table.str());
}

const TextView kEstimate(render_estimate);
const TextView kEntropy(render_entropy);
const TextView kConvergence(render_convergence);
const TextView kPlan(render_plan);

}  // namespace
}  // namespace pufstation::report
