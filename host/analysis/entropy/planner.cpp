#include "host/analysis/entropy/planner.hpp"

#include <fmt/core.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <bit>

#include "host/analysis/entropy/binary.hpp"
#include "host/base/random.hpp"

namespace pufstation::entropy {
namespace {

// Each binary digit of the probability, from the lowest, ORs or ANDs in a fair word.
std::vector<std::uint32_t> draw_symbols(const Source& source, std::size_t count, Random random) {
  constexpr int kDigits = 20;
  const auto digits = static_cast<std::uint32_t>(std::lround(std::ldexp(source.ones, kDigits)));
  std::vector<std::uint32_t> symbols(count);
  for (std::uint32_t& symbol : symbols) {
    std::uint64_t word = 0;
    for (int digit = std::countr_zero(digits); digit < kDigits; ++digit) {
      word = (digits >> digit & 1) != 0 ? word | random.next() : word & random.next();
    }
    symbol = word >> (64 - source.symbol_bits);
  }
  return symbols;
}

// One simulated column's estimate, less its luck: how much more surprising than usual its samples
// were. That is zero on average, and taking it off leaves far less scatter.
std::optional<double> simulate_column(estimators::Estimator& estimator, const Source& source,
                                      std::size_t boards, std::size_t column) {
  const std::vector<estimators::Term> profile =
      estimators::profile_of(draw_symbols(source, boards, Random(derive_seed(boards, column))));
  const std::optional<double> bits = estimator.estimate(profile);
  if (!bits) return std::nullopt;
  const double mean_weight =
      static_cast<double>(estimators::ones_in(profile)) / static_cast<double>(boards);
  return *bits - (mean_weight - source.symbol_bits * source.ones) * std::log2(1 / source.ones - 1);
}

// Simulates until the mean is known well enough to tell which side of the limit it is on.
std::optional<double> mean_estimate(const estimators::Setup& setup, const Source& source,
                                    double most_bias, Progress& progress) {
  constexpr std::size_t kFirstSamples = 1 << 14;
  constexpr std::size_t kMostSamples = 1 << 21;
  constexpr std::size_t kMostColumns = 1 << 16;
  tbb::enumerable_thread_specific<std::unique_ptr<estimators::Estimator>> workers(
      [&] { return estimators::make_estimator(setup); });
  Tally tally;
  for (auto columns = std::clamp<std::size_t>(kFirstSamples / setup.samples, 4, 256);;
       columns *= 2) {
    const std::size_t done = tally.columns();
    std::vector<std::optional<double>> estimates(columns - done);
    tbb::parallel_for(done, columns, [&](std::size_t column) {
      estimates[column - done] = simulate_column(*workers.local(), source, setup.samples, column);
      progress.advance(0);
    });
    for (const auto& bits : estimates) tally.add(bits);
    if (tally.undefined() * 20 > tally.columns()) return std::nullopt;
    const double from_limit = std::abs(std::abs(*tally.mean() - source.entropy()) - most_bias);
    if (tally.error() < std::max(from_limit / 8, most_bias / 50) ||
        columns * setup.samples >= kMostSamples || columns >= kMostColumns) {
      return tally.mean();
    }
  }
}

}  // namespace

double Source::entropy() const { return symbol_bits * binary_entropy(ones); }

Plan plan_boards(Method method, const Source& source, double most_bias, Progress& progress) {
  Plan plan;
  const auto is_enough = [&](std::size_t boards) {
    const estimators::Setup setup{method, static_cast<std::uint32_t>(boards), source.symbol_bits,
                                  estimators::Quadrature::kShort};
    if (estimators::overstates(setup)) return false;
    const auto bits = mean_estimate(setup, source, most_bias, progress);
    plan.points.push_back({boards, bits});
    return bits && std::abs(*bits - source.entropy()) <= most_bias;
  };
  progress.begin(fmt::format("Simulating {}", estimators::name_of(method)),
                 std::bit_width(kMostPlannedBoards));

  // Some estimators cross the truth on their way, so one good count is not yet proof.
  std::size_t too_few = 1;
  for (std::size_t boards = 2; boards <= std::min(4 * too_few, kMostPlannedBoards); boards *= 2) {
    if (!is_enough(boards)) too_few = boards;
    progress.advance();
  }
  if (too_few < kMostPlannedBoards) {
    std::size_t enough = 2 * too_few;
    while (enough - too_few > std::max<std::size_t>(1, enough / 32)) {
      const std::size_t middle = (too_few + enough) / 2;
      (is_enough(middle) ? enough : too_few) = middle;
    }
    plan.boards_needed = enough;
  }
  std::ranges::sort(plan.points, {}, &BoardsPoint::boards);
  return plan;
}

}  // namespace pufstation::entropy
