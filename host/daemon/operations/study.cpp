#include "sim/study/study.hpp"

#include "host/base/text.hpp"
#include "host/daemon/bitflip_scores.hpp"
#include "host/daemon/flags.hpp"
#include "host/daemon/operation.hpp"
#include "host/daemon/puf_choice.hpp"
#include "sim/physics/catalog.hpp"

namespace pufstation::daemon {
namespace {

constexpr std::size_t kMostBases = 10'000'000;
constexpr std::size_t kMostPoints = 256;
constexpr std::size_t kMostProbabilities = 20'000'000;

struct Design {
  std::optional<std::uint32_t> swept_value;
  sim::Population population;
  ChallengePlan plan;
};

ChallengePlan plan_of(const api::StudyRequest& request, const PufSpec& puf) {
  if (request.has_challenges() && request.has_base_challenges()) {
    throw BadInput("--base-challenges is short for --challenges; give only one of them");
  }
  // Every bit of a wide response is a trial, so few bases go a long way.
  const std::uint32_t usual_bases = puf.response_bits == 1 ? 10'000 : 20;
  const std::uint32_t bases =
      request.has_base_challenges() ? request.base_challenges() : usual_bases;
  const std::string text =
      request.has_challenges() ? request.challenges() : fmt::format("flip:{}", bases);
  if (!text.starts_with("flip")) {
    throw BadInput("a study takes flip sets, not '{}'; give --challenges flip:BASES or flipK:BASES",
                   printable(text));
  }
  const ChallengePlan plan = ChallengePlan::parse(text, puf.challenge_bits, request.seed());
  if (plan.count > kMostBases) {
    throw BadInput("{} base challenges exceed a study's limit of {}; take fewer", plan.count,
                   kMostBases);
  }
  return plan;
}

Design design_of(const api::StudyRequest& request) {
  Settings settings{.puf = choose_puf(request.puf())};
  const PufSpec& puf = settings.puf;
  if (request.has_delay() && (puf.taps == 0 || request.delay() > puf.taps)) {
    throw BadInput("--puf {} has {} delay taps; lower --delay or leave it out", puf.name, puf.taps);
  }
  settings.delays = {request.has_delay() ? request.delay() : puf.default_delay};
  if (request.noise() > 0) {
    settings.votes = request.votes();
    settings.rounds = request.rounds();
  }
  // Apart from the braces below: GCC 12 frees a nested aggregate twice if a later member throws.
  const ChallengePlan plan = plan_of(request, puf);
  const sim::ChipConditions conditions{.fleet_seed = request.fleet_seed(),
                                       .noise = request.noise()};
  return {.population = {settings, conditions, request.seed(), request.instances()}, .plan = plan};
}

api::StudyRequest with_value(api::StudyRequest request, std::string_view name,
                             std::uint32_t value) {
  api::PufChoice& puf = *request.mutable_puf();
  if (name == "xor") {
    puf.set_xor_(value);
  } else if (name == "loops") {
    puf.set_loops(std::to_string(value));
  } else if (name == "bits") {
    puf.set_bits(value);
  } else if (name == "upper-xor") {
    puf.set_upper_xor(value);
  } else if (name == "delay") {
    request.set_delay(value);
  } else {
    throw BadInput("--sweep cannot vary '{}'; give xor, loops, bits, upper-xor or delay",
                   printable(name));
  }
  check_flags(request);
  return request;
}

// All are checked before any is computed.
std::vector<Design> designs_of(const api::StudyRequest& request) {
  if (!request.has_sweep()) return {design_of(request)};
  const std::vector<std::string_view> parts = split(request.sweep(), '=');
  if (parts.size() != 2) throw BadInput("--sweep takes NAME=VALUES, such as xor=1-8");
  const std::vector<std::uint32_t> values = parse_numbers(parts[1], "--sweep", 0, UINT16_MAX);
  if (values.size() > kMostPoints) {
    throw BadInput("--sweep has {} values; give at most {}", values.size(), kMostPoints);
  }
  std::vector<Design> designs;
  for (const std::uint32_t value : values) {
    designs.push_back(design_of(with_value(request, parts[0], value)));
    designs.back().swept_value = value;
  }
  return designs;
}

void require_bearable_result(const std::vector<Design>& designs) {
  std::size_t probabilities = 0;
  for (const Design& design : designs) {
    probabilities += design.population.instances * design.plan.bits;
  }
  if (probabilities > kMostProbabilities) {
    throw BadInput("the result would hold {} flip probabilities, over {}; lower --instances",
                   probabilities, kMostProbabilities);
  }
}

api::StudyPoint score(const Design& design, const api::BitflipOptions& options, Call& call) {
  const PufSpec& puf = design.population.settings.puf;
  std::vector<std::string> serials(design.population.instances);
  for (std::size_t at = 0; at < serials.size(); ++at) serials[at] = sim::chip_serial(at);

  api::StudyPoint point;
  if (design.swept_value) point.set_value(*design.swept_value);
  point.set_puf(puf.description);
  point.set_challenge_bits(puf.challenge_bits);
  point.set_response_bits(puf.response_bits);
  *point.mutable_scores() =
      to_message(sim::study(design.population, design.plan, call.progress), puf, serials, options);
  const bitflip::Figure sampled = sim::sample_noise_sensitivity(design.population, design.plan,
                                                                options.epsilon(), call.progress);
  point.set_sampled_noise_sensitivity(sampled.value);
  if (sampled.interval) {
    *point.mutable_sampled_noise_sensitivity_interval() = to_message(*sampled.interval);
  }
  return point;
}

api::StudyResult handle(const api::StudyRequest& request, Call& call) {
  const std::vector<Design> designs = designs_of(request);
  require_bearable_result(designs);
  api::StudyResult result;
  result.set_simulated(true);
  result.set_instances(request.instances());
  result.set_base_challenges(designs.front().plan.count);
  result.set_seed(request.seed());
  result.set_fleet_seed(request.fleet_seed());
  result.set_noise(request.noise());
  if (request.has_sweep()) result.set_sweep(std::string(split(request.sweep(), '=').front()));
  for (const Design& design : designs) {
    api::StudyPoint& point = request.has_sweep() ? *result.add_points() : *result.mutable_design();
    point = score(design, request.options(), call);
    if (&design == &designs.back()) warn_of_thin_sample(point.scores(), call);
  }
  return result;
}

const Operation kOperation(handle);

}  // namespace
}  // namespace pufstation::daemon
