#include "host/analysis/entropy/convergence.hpp"

#include "host/analysis/entropy/fleets.hpp"

namespace pufstation::entropy {
namespace {

// About two to each doubling, ending with all boards.
std::vector<std::size_t> board_counts(std::size_t boards) {
  std::vector<std::size_t> counts;
  for (auto count = static_cast<double>(boards); count >= 1.5; count /= std::sqrt(2.0)) {
    const auto rounded = static_cast<std::size_t>(std::round(count));
    if (counts.empty() || rounded != counts.back()) counts.push_back(rounded);
  }
  std::ranges::reverse(counts);
  return counts;
}

// The mean over up to three sets of `count` boards that share none.
std::optional<double> estimate_with(std::size_t count, const Fleet& sample, Method method,
                                    Symbols symbols, Progress& progress) {
  constexpr std::size_t kMostSets = 3;
  const FleetShape& shape = sample.shape();
  SurveyPlan plan{method, symbols};
  for (std::size_t set = 0; set < std::min(kMostSets, shape.boards / count); ++set) {
    plan.windows.push_back({set * count, count});
  }
  Control control(method, count);
  Tally rates;
  for (const Survey& each : survey(sample, plan, progress)) {
    if (const auto bits = response_bits_of(each, symbols, shape.response_bits, control)) {
      rates.add(bits->value / static_cast<double>(shape.response_bits));
    }
  }
  return rates.mean();
}

std::optional<std::size_t> settled_at(const std::vector<BoardsPoint>& points) {
  constexpr double kTolerance = 0.01;
  const BoardsPoint& last = points.back();
  if (!last.estimate) return std::nullopt;
  const auto astray = std::find_if(points.rbegin(), points.rend(), [&](const BoardsPoint& point) {
    return !point.estimate ||
           std::abs(*point.estimate - *last.estimate) > kTolerance * *last.estimate;
  });
  const std::size_t boards = astray.base()->boards;
  if (2 * boards > last.boards + 1) return std::nullopt;
  return boards;
}

}  // namespace

Convergence converge(const Fleet& fleet, const Choice& choice, std::span<const Method> methods,
                     Progress& progress) {
  constexpr std::size_t kColumns = 2048;
  const FleetShape& shape = fleet.shape();
  Control control = make_control(shape, choice.method);
  Convergence result{choose_symbols(shape, choice, control, progress)};
  const Symbols symbols = result.symbols;
  result.sample_challenges = choose_sample(shape, choice, symbols.order, kColumns * symbols.bits());
  const MemoryFleet sample = shuffled_sample(fleet, result.sample_challenges, symbols.order);

  const std::vector<std::size_t> counts = board_counts(shape.boards);
  progress.begin("Adding boards", methods.size() * counts.size() * result.sample_challenges);
  for (const Method method : methods) {
    ConvergenceCurve& curve = result.curves.emplace_back(ConvergenceCurve{method});
    for (const std::size_t count : counts) {
      curve.points.push_back({count, estimate_with(count, sample, method, symbols, progress)});
    }
    const auto boards = static_cast<std::uint32_t>(shape.boards);
    if (const auto reason = estimators::overstates({method, boards, symbols.bits()})) {
      result.cautions.push_back(*reason + ".");
    } else if (!too_few_for_repeats(boards / 2, symbols.bits())) {
      curve.settled_at = settled_at(curve.points);
    }
  }
  return result;
}

}  // namespace pufstation::entropy
