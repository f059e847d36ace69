#include <algorithm>
#include <map>
#include <numeric>

#include "host/analysis/quality/distances.hpp"
#include "host/analysis/quality/quality.hpp"
#include "host/base/text.hpp"
#include "host/daemon/operation.hpp"
#include "host/daemon/run_choice.hpp"
#include "proto/quality.pb.h"

namespace pufstation::daemon {
namespace {

template <class Target>
void fill(const analysis::ReadoutQuality& quality, Target& target) {
  target.set_ones(quality.ones);
  if (quality.intra_distance) target.set_intra_distance(*quality.intra_distance);
  if (quality.stable_bits) target.set_stable_bits(*quality.stable_bits);
  if (quality.single_evaluation_error)
    target.set_single_evaluation_error(*quality.single_evaluation_error);
}

void add_quality(const OpenFleet& run, api::AnalyzeQualityResult& result, Call& call) {
  const analysis::Quality quality = analysis::measure_quality(*run.fleet, call.progress);
  fill(quality.fleet, result);
  if (quality.fleet.intra_distance) result.set_voted_error(*quality.fleet.intra_distance);
  if (quality.inter_distance) result.set_inter_distance(*quality.inter_distance);
  if (quality.unanimous_bits) result.set_unanimous_bits(*quality.unanimous_bits);
  result.mutable_bit_aliasing()->Add(quality.bit_aliasing.begin(), quality.bit_aliasing.end());
  result.mutable_bit_stability()->Add(quality.bit_stability.begin(), quality.bit_stability.end());
  for (std::size_t board = 0; board < run.boards.size(); ++board) {
    fill(quality.boards[board], *result.mutable_per_board(board));
  }
}

void add_distances(const OpenFleet& run, api::AnalyzeQualityResult& result, Call& call) {
  const auto counts = analysis::distance_histograms(*run.fleet, call.progress);
  api::DistanceHistograms& histograms = *result.mutable_histograms();
  histograms.set_word_bits(counts.word_bits);
  histograms.mutable_inter()->Add(counts.inter.begin(), counts.inter.end());
  histograms.mutable_intra()->Add(counts.intra.begin(), counts.intra.end());
  if (run.boards.size() < 2) return;

  const analysis::ClosestPair closest = analysis::closest_pair(*run.fleet, call.progress);
  result.set_min_inter_distance(closest.distance);
  result.mutable_closest_boards()->set_first(run.boards[closest.boards.first].serial);
  result.mutable_closest_boards()->set_second(run.boards[closest.boards.second].serial);
  result.mutable_closest_boards()->set_ranking_challenges(closest.ranking_challenges);
}

OpenFleet open_reference(const std::string& name, const OpenFleet& run, Call& call) {
  api::RunChoice choice;
  choice.set_run(name);
  store::Database database = call.read();
  const store::Run stored = store::require_run(database, name);
  const PufSpec& ours = run.run.settings.puf;
  const PufSpec& theirs = stored.settings.puf;
  const bool are_named = !ours.name.empty() && !theirs.name.empty();
  if (ours.response_bits != theirs.response_bits || (are_named && ours != theirs)) {
    throw BadInput("run '{}' is of another PUF; give --against a run of the same one", name);
  }
  if (std::ranges::count(stored.settings.delays, run.delays.front()) == 0) {
    throw BadInput("run '{}' was not measured at delay {}; give --against a run that was", name,
                   run.delays.front());
  }
  if (stored.settings.delays.size() > 1) choice.set_delay(run.delays.front());
  if (!stored.image.empty() && !run.run.image.empty() && stored.image != run.run.image) {
    call.warn(fmt::format("run '{}' was measured on another image, which counts as drift", name));
  }
  return open_fleet(choice, call);
}

std::vector<analysis::BoardPair> match_boards(const OpenFleet& run, const OpenFleet& reference,
                                              Call& call) {
  std::map<std::string, std::size_t> numbers;
  for (const store::RunBoard& board : reference.boards)
    numbers.emplace(board.serial, numbers.size());
  std::vector<analysis::BoardPair> pairs;
  std::vector<std::string> absent;
  for (std::size_t board = 0; board < run.boards.size(); ++board) {
    const auto found = numbers.find(run.boards[board].serial);
    found == numbers.end() ? absent.push_back(run.boards[board].serial)
                           : pairs.push_back({board, found->second});
  }
  if (pairs.empty()) {
    throw BadInput("runs '{}' and '{}' share no serial; give --against a run of the same boards",
                   run.run.name, reference.run.name);
  }
  if (!absent.empty())
    call.warn(fmt::format("run '{}' lacks {}", reference.run.name, list_some(absent)));
  return pairs;
}

void add_drift(const OpenFleet& run, const OpenFleet& reference, api::AnalyzeQualityResult& result,
               Call& call) {
  const std::size_t shorter = std::min(run.challenges, reference.challenges);
  const bool in_order = analysis::common_challenges(*run.fleet, *reference.fleet) == shorter;
  const auto matches = in_order ? analysis::ChallengeMatches{}
                                : analysis::match_challenges(*run.fleet, *reference.fleet);
  const std::size_t challenges = in_order ? shorter : matches.size();
  if (challenges < shorter) {
    throw BadInput(
        "runs '{}' and '{}' have different challenges; collect both with the same --challenges and "
        "--seed{}",
        run.run.name, reference.run.name,
        reference.run.seed ? fmt::format(" (the second had {})", *reference.run.seed) : "");
  }
  const std::vector<analysis::BoardPair> pairs = match_boards(run, reference, call);
  const std::vector<double> drifts =
      in_order ? analysis::reference_distances(*run.fleet, *reference.fleet, pairs, challenges,
                                               call.progress)
               : analysis::matched_distances(*run.fleet, *reference.fleet, pairs, matches,
                                             call.progress);
  for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
    result.mutable_per_board(pairs[pair].first)->set_drift(drifts[pair]);
  }
  const auto largest = std::ranges::max_element(drifts);
  api::DriftSummary& summary = *result.mutable_against();
  *summary.mutable_reference() = reference.provenance;
  summary.set_boards(pairs.size());
  summary.set_challenges(challenges);
  summary.set_mean_drift(std::reduce(drifts.begin(), drifts.end()) / drifts.size());
  summary.set_max_drift(*largest);
  summary.set_most_drifted(run.boards[pairs[largest - drifts.begin()].first].serial);
}

api::AnalyzeQualityResult handle(const api::AnalyzeQualityRequest& request, Call& call) {
  const OpenFleet run = open_fleet(request.run(), call);
  api::AnalyzeQualityResult result;
  *result.mutable_provenance() = run.provenance;
  for (const store::RunBoard& board : run.boards) result.add_per_board()->set_serial(board.serial);
  if (request.has_against())
    add_drift(run, open_reference(request.against(), run, call), result, call);
  add_quality(run, result, call);
  add_distances(run, result, call);
  return result;
}

const Operation kOperation(handle);

}  // namespace
}  // namespace pufstation::daemon
