#include "host/daemon/run_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "host/base/text.hpp"
#include "host/daemon/operation.hpp"
#include "host/daemon/run_choice.hpp"

namespace pufstation::daemon {
namespace {

using report::Subject;

// An analysis refuses data that cannot support it, and its refusal says why.
template <class Result>
void attempt(std::optional<Result>& result, const char* topic, const Message& request,
             Subject& subject, Call& call) {
  const std::unique_ptr<Call, void (*)(Call*)> restore(
      &call, [](Call* diverted) { diverted->divert_warnings(nullptr); });
  call.divert_warnings(&subject.cautions);
  try {
    result = invoke<Result>(request, call);
  } catch (const BadInput& refusal) {
    subject.omissions.push_back({topic, refusal.what()});
    return;
  }
  if constexpr (requires { result->cautions(); }) {
    for (const std::string& caution : result->cautions()) call.warn(caution);
  }
}

template <class Request>
Request request_for(const api::RunChoice& choice) {
  Request request;
  *request.mutable_run() = choice;
  return request;
}

// In a comparison, a board to leave out need not be in every run.
std::vector<api::RunChoice> choices_of(const api::ReportRequest& request, Call& call) {
  store::Database database = call.read();
  std::vector<api::RunChoice> choices;
  std::set<std::string> unmatched(request.without().begin(), request.without().end());
  for (const std::string& name : request.run()) {
    api::RunChoice& choice = choices.emplace_back();
    choice.set_run(name);
    const store::Run run = store::require_run(database, name);
    const bool has_delays = run.settings.delays.back() != 0 || request.run_size() == 1;
    if (request.study().has_delay() && has_delays) choice.set_delay(request.study().delay());
    for (const store::RunBoard& board : store::list_boards(database, run)) {
      if (std::ranges::count(request.without(), board.serial) == 0) continue;
      choice.add_without(board.serial);
      unmatched.erase(board.serial);
    }
    open_run(choice,
             call);  // so that a mistake in the last is refused before the first is analysed
  }
  if (!unmatched.empty())
    throw BadInput("no run has a board '{}'; check --without", *unmatched.begin());
  return choices;
}

void record_settings(const store::Run& run, Subject& subject) {
  const auto add = [&](const char* name, const auto& value) {
    if (value) subject.settings.emplace_back(name, fmt::format("{}", *value));
  };
  add("Challenge seed", run.seed);
  add("Fleet seed", run.fleet_seed);
  add("Noise", run.noise);
  subject.settings.emplace_back("Stored", run.created_at + " by pufstation " + run.program);
  subject.is_fitted = run.settings.puf.name == "hbn" && subject.provenance->simulated();
}

// Also settles the delay for the other analyses, unless the user has.
void examine_sweep(const api::ReportRequest& request, const store::Run& run, api::RunChoice& choice,
                   Subject& subject, Call& call) {
  api::AnalyzeDelayRequest sweep;
  sweep.set_run(choice.run());
  *sweep.mutable_without() = choice.without();
  *sweep.mutable_symbols() = request.symbols();
  attempt(subject.sweep, "Figures against delay", sweep, subject, call);
  const std::vector<std::uint32_t>& delays = run.settings.delays;
  subject.settings.emplace_back("Delays measured", format_numbers(delays));
  if (choice.has_delay()) return;
  if (subject.sweep && subject.sweep->has_best_delay())
    return choice.set_delay(subject.sweep->best_delay());
  choice.set_delay(delays[delays.size() / 2]);
  subject.cautions.push_back(fmt::format(
      "no best delay is known, so the middle one, {}, is shown; --delay chooses another",
      choice.delay()));
}

void examine_entropy(const api::ReportRequest& request, const api::RunChoice& choice,
                     Subject& subject, Call& call) {
  auto entropy = request_for<api::AnalyzeEntropyRequest>(choice);
  *entropy.mutable_symbols() = request.symbols();
  attempt(subject.entropy, "Entropy", entropy, subject, call);
  if (!subject.entropy && request.symbols().ByteSizeLong() != 0) {
    throw BadInput("{}", subject.omissions.back().reason);  // the user asked for it
  }
  if (!subject.entropy) return;
  auto convergence = request_for<api::AnalyzeConvergenceRequest>(choice);
  convergence.set_order(subject.entropy->chosen().order());
  convergence.set_bits_per_response(subject.entropy->chosen().bits_per_response());
  attempt(subject.convergence, "Convergence with boards", convergence, subject, call);
}

// Runs are compared at the delay of the first, where they have it.
Subject examine_run(const api::ReportRequest& request, api::RunChoice choice,
                    std::uint32_t first_delay, Call& call) {
  const store::Run run = open_run(choice, call).run;
  if (first_delay != 0 && std::ranges::count(run.settings.delays, first_delay) != 0)
    choice.set_delay(first_delay);
  Subject subject{.name = run.name};
  if (run.settings.delays.size() > 1) examine_sweep(request, run, choice, subject, call);
  subject.provenance = open_run(choice, call).provenance;
  subject.origin = subject.provenance->origin();
  record_settings(run, subject);

  attempt(subject.quality, "Distances and bit aliasing",
          request_for<api::AnalyzeQualityRequest>(choice), subject, call);
  auto flips = request_for<api::AnalyzeBitflipRequest>(choice);
  *flips.mutable_options() = request.study().options();
  std::optional<api::AnalyzeBitflipResult> bitflip;
  attempt(bitflip, "Bit flips", flips, subject, call);
  if (bitflip && bitflip->scores().has_mean_i2o1()) {
    subject.bitflip = bitflip->scores();
  } else if (bitflip) {
    subject.omissions.push_back(
        {"Bit flips", "only some positions have a pair of challenges that differ there alone"});
  }
  examine_entropy(request, choice, subject, call);
  attempt(subject.chips, "Entropy and spectrum of each chip",
          request_for<api::AnalyzeChipsRequest>(choice), subject, call);
  return subject;
}

}  // namespace

report::Findings examine_runs(const api::ReportRequest& request, Call& call) {
  report::Findings findings{.title = fmt::format("{} {}", request.run_size() == 1 ? "Run" : "Runs",
                                                 fmt::join(request.run(), ", "))};
  for (const api::RunChoice& choice : choices_of(request, call)) {
    const std::uint32_t first_delay =
        findings.subjects.empty() ? 0 : findings.subjects.front().provenance->delay();
    findings.subjects.push_back(examine_run(request, choice, first_delay, call));
  }
  return findings;
}

}  // namespace pufstation::daemon
