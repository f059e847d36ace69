#include "host/analysis/entropy/binary.hpp"
#include "host/analysis/entropy/cautions.hpp"
#include "host/analysis/entropy/delay.hpp"
#include "host/analysis/quality/voted_error.hpp"
#include "host/daemon/entropy_messages.hpp"
#include "host/daemon/operation.hpp"
#include "host/daemon/run_choice.hpp"

namespace pufstation::daemon {
namespace {

OpenRun open_sweep(const std::string& name, const api::AnalyzeDelayRequest& request, Call& call) {
  api::RunChoice choice;
  choice.set_run(name);
  *choice.mutable_without() = request.without();
  OpenRun sweep = open_run(choice, call);
  if (sweep.delays.back() == 0) {
    throw BadInput("run '{}' has no delays to choose from; see 'analyze entropy'", name);
  }
  if (sweep.provenance.rounds() < 2) {
    throw BadInput(
        "run '{}' has one round, so the error left after voting is unknown; collect it "
        "again with --rounds 2",
        name);
  }
  return sweep;
}

api::DelayPoint point_of(const entropy::DelayPoint& found) {
  const entropy::Rate& rate = found.rates.chosen;
  api::DelayPoint point;
  point.set_delay(found.delay);
  if (rate.bits) point.set_bits(*rate.bits);
  if (const auto& first = found.rates.first_order.per_bit) point.set_first_order_rate(first->value);
  if (rate.per_bit) point.set_entropy_rate(rate.per_bit->value);
  if (rate.interval) *point.mutable_entropy_rate_interval() = to_message(*rate.interval);
  point.set_voted_error(found.voted_error);
  *point.mutable_voted_error_interval() = to_message(found.voted_error_interval);
  point.set_correction_cost(entropy::binary_entropy(found.voted_error));
  if (found.net_rate) point.set_net_rate(found.net_rate->value);
  if (found.net_rate_interval) {
    *point.mutable_net_rate_interval() = to_message(*found.net_rate_interval);
  }
  if (rate.is_sound()) {
    point.set_cloning_error(entropy::cloning_error(point.net_rate()));
    *point.mutable_cloning_error_interval() = cloning_interval(*found.net_rate_interval);
  }
  if (found.usable) *point.mutable_usable_responses() = to_message(*found.usable);
  return point;
}

std::vector<entropy::DelayPoint> measure_delays(const OpenRun& sweep, entropy::RateMeter& meter,
                                                Progress& progress) {
  std::vector<entropy::DelayPoint> points;
  for (const std::uint32_t delay : sweep.delays) {
    const std::unique_ptr<Fleet> fleet = sweep.fleet_at(delay);
    const FleetShape& shape = fleet->shape();
    const std::string stage =
        fmt::format("Delay {} ({} of {})", delay, points.size() + 1, sweep.delays.size());
    entropy::Rates rates = meter.measure(*fleet, stage + ": entropy", progress);
    progress.begin(stage + ": voted error", shape.boards * shape.challenges);
    points.push_back(entropy::make_delay_point(delay, std::move(rates),
                                               analysis::voted_error_by_board(*fleet, progress),
                                               meter.jackknife(), shape.response_bits));
  }
  return points;
}

api::AnalyzeDelayResult analyze_sweep(const OpenRun& sweep, const entropy::Choice& choice,
                                      Progress& progress) {
  const FleetShape shape = sweep.fleet_at(sweep.delays.front())->shape();
  entropy::RateMeter meter(shape, choice, progress);
  const std::vector<entropy::DelayPoint> points = measure_delays(sweep, meter, progress);

  api::AnalyzeDelayResult result;
  *result.mutable_provenance() = sweep.provenance;
  result.set_estimator(std::string(name_of(choice.method)));
  result.set_order(meter.symbols().order);
  result.set_bits_per_response(meter.symbols().width);
  result.set_sample_challenges(meter.sample_challenges());
  for (const entropy::DelayPoint& point : points) *result.add_delays() = point_of(point);
  if (const auto chosen = entropy::choose_delay(points, meter.jackknife())) {
    result.set_best_delay(chosen->best);
    result.mutable_tied_delays()->Add(chosen->tied.begin(), chosen->tied.end());
    result.set_best_at_edge(chosen->at_edge);
    const auto best = std::ranges::find(points, chosen->best, &entropy::DelayPoint::delay);
    const entropy::Curves curves = entropy::measure_curves(
        meter.sample_of(*sweep.fleet_at(best->delay)), meter, choice, progress);
    if (const auto caution = entropy::dependence_caution(best->rates, curves)) {
      result.add_cautions(fmt::format("Delay {}: {}", best->delay, *caution));
    }
  }
  std::vector<entropy::Rates> rates(points.size());
  std::ranges::transform(points, rates.begin(), &entropy::DelayPoint::rates);
  for (const std::string& caution : entropy::cautions_for(rates, choice, shape)) {
    result.add_cautions(caution);
  }
  return result;
}

api::AnalyzeDelayResult analyze_delay(const api::AnalyzeDelayRequest& request, Call& call) {
  const OpenRun sweep = open_sweep(request.run(), request, call);
  std::vector<OpenRun> others;
  for (const std::string& name : request.beside())
    others.push_back(open_sweep(name, request, call));

  entropy::Choice choice = choice_from(request.symbols());
  api::AnalyzeDelayResult result = analyze_sweep(sweep, choice, call.progress);
  choice.order = result.order();  // so that the runs can be compared
  for (const OpenRun& other : others) {
    *result.add_beside() = analyze_sweep(other, choice, call.progress);
  }
  return result;
}

const Operation kOperation(analyze_delay);

}  // namespace
}  // namespace pufstation::daemon
