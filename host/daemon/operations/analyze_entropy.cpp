#include "host/analysis/entropy/analysis.hpp"
#include "host/analysis/entropy/binary.hpp"
#include "host/analysis/entropy/convergence.hpp"
#include "host/daemon/entropy_messages.hpp"
#include "host/daemon/operation.hpp"
#include "host/daemon/run_choice.hpp"

namespace pufstation::daemon {
namespace {

api::EntropyFigure figure_of(const entropy::Rate& rate, std::uint32_t response_bits) {
  api::EntropyFigure figure;
  figure.set_order(rate.symbols.order);
  figure.set_bits_per_response(rate.symbols.width);
  figure.set_columns(rate.columns);
  figure.set_undefined_columns(rate.undefined_columns);
  if (rate.bits) figure.set_bits(*rate.bits);
  if (rate.fair_bits) figure.set_fair_bits(*rate.fair_bits);
  if (rate.per_bit) {
    figure.set_entropy_rate(rate.per_bit->value);
    figure.set_normalized_bits(rate.per_bit->value * response_bits);
  }
  if (rate.interval) *figure.mutable_entropy_rate_interval() = to_message(*rate.interval);
  if (rate.is_sound()) {
    figure.set_cloning_error(entropy::cloning_error(rate.per_bit->value));
    *figure.mutable_cloning_error_interval() = cloning_interval(*rate.interval);
  }
  return figure;
}

api::SymbolSizePoint point_of(const entropy::SizePoint& point) {
  api::SymbolSizePoint message;
  message.set_symbol_bits(point.symbol_bits);
  if (point.raw) message.set_raw_rate(*point.raw);
  if (point.fair) message.set_fair_rate(*point.fair);
  if (point.normalized) message.set_entropy_rate(*point.normalized);
  if (point.conditional) message.set_conditional_rate(*point.conditional);
  return message;
}

api::EntropyAcrossChips across_chips_of(const entropy::AcrossChips& across) {
  api::EntropyAcrossChips message;
  message.set_order(across.chosen.symbol_bits);
  message.set_challenges(across.challenges);
  if (across.first_order.normalized) message.set_first_order_rate(*across.first_order.normalized);
  if (across.chosen.normalized) message.set_entropy_rate(*across.chosen.normalized);
  if (across.chosen.conditional) message.set_conditional_rate(*across.chosen.conditional);
  return message;
}

api::AnalyzeEntropyResult analyze_entropy(const api::AnalyzeEntropyRequest& request, Call& call) {
  const OpenFleet opened = open_fleet(request.run(), call);
  const entropy::Analysis found =
      entropy::analyze(*opened.fleet, choice_from(request.symbols()), call.progress);
  const std::uint32_t width = opened.provenance.response_bits();

  api::AnalyzeEntropyResult result;
  *result.mutable_provenance() = opened.provenance;
  result.set_estimator(request.symbols().estimator());
  *result.mutable_chosen() = figure_of(found.rates.chosen, width);
  *result.mutable_first_order() = figure_of(found.rates.first_order, width);
  if (found.average_rate) result.set_average_entropy_bits(*found.average_rate * width);
  result.set_min_entropy_per_bit(found.rates.min_entropy);
  if (found.usable) *result.mutable_usable_responses() = to_message(*found.usable);
  result.set_sample_challenges(found.sample_challenges);
  for (const auto& point : found.curves.by_order) *result.add_by_order() = point_of(point);
  for (const auto& point : found.curves.by_width) *result.add_by_symbol_size() = point_of(point);
  if (found.curves.across_chips)
    *result.mutable_across_chips() = across_chips_of(*found.curves.across_chips);
  for (const std::string& caution : found.cautions) result.add_cautions(caution);
  return result;
}

api::AnalyzeConvergenceResult analyze_convergence(const api::AnalyzeConvergenceRequest& request,
                                                  Call& call) {
  const OpenFleet opened = open_fleet(request.run(), call);
  entropy::Choice choice{.width = request.bits_per_response()};
  if (request.has_order()) choice.order = request.order();
  if (request.has_sample()) choice.sample = request.sample();
  const entropy::Convergence found =
      entropy::converge(*opened.fleet, choice, methods_from(request.estimator()), call.progress);

  api::AnalyzeConvergenceResult result;
  *result.mutable_provenance() = opened.provenance;
  result.set_order(found.symbols.order);
  result.set_bits_per_response(found.symbols.width);
  result.set_sample_challenges(found.sample_challenges);
  for (const entropy::ConvergenceCurve& curve : found.curves) {
    api::ConvergenceCurve& message = *result.add_curves();
    message.set_estimator(std::string(name_of(curve.method)));
    if (curve.settled_at) message.set_settled_at(*curve.settled_at);
    for (const auto& [boards, estimate] : curve.points) {
      api::ConvergencePoint& point = *message.add_points();
      point.set_boards(boards);
      if (estimate) point.set_raw_rate(*estimate);
    }
  }
  for (const std::string& caution : found.cautions) result.add_cautions(caution);
  return result;
}

const Operation kEntropy(analyze_entropy);
const Operation kConvergence(analyze_convergence);

}  // namespace
}  // namespace pufstation::daemon
