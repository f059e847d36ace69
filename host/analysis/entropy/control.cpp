#include "host/analysis/entropy/control.hpp"

#include <boost/math/distributions/binomial.hpp>

#include "host/analysis/entropy/fleets.hpp"

namespace pufstation::entropy {
namespace {

constexpr std::size_t kColumnsAtOnce = 128;

// Estimates from more boards scatter less, and cost more.
std::size_t affordable_columns(std::size_t wanted, std::size_t boards) {
  constexpr std::size_t kLeastColumns = 4096;
  constexpr std::size_t kMostColumns = 32768;
  constexpr std::size_t kUsualBoards = 256;
  const std::size_t columns = std::clamp(wanted, kLeastColumns, kMostColumns);
  return std::max(columns * kUsualBoards / std::max(boards, kUsualBoards), kColumnsAtOnce);
}

}  // namespace

Control::Control(Method method, std::size_t boards)
    : method_(method),
      boards_(boards),
      bit_estimator_(estimators::make_estimator({method, static_cast<std::uint32_t>(boards), 1})) {}

std::optional<double> Control::estimate_bit(std::size_t ones) {
  const auto fewer = static_cast<std::uint32_t>(std::min(ones, boards_ - ones));
  const auto [known, is_new] = bit_estimates_.try_emplace(fewer);
  if (is_new) {
    const std::array<estimators::Term, 2> profile = {
        {{static_cast<std::uint32_t>(boards_ - fewer), 1, 0}, {fewer, 1, 1}}};
    known->second = bit_estimator_->estimate(std::span(profile).first(fewer == 0 ? 1 : 2));
  }
  return known->second;
}

Tally Control::tally_bits(std::span<const std::uint64_t> ones) {
  Tally tally;
  for (std::size_t count = 0; count < ones.size(); ++count) {
    if (ones[count] != 0) tally.add(estimate_bit(count), ones[count]);
  }
  return tally;
}

bool Control::is_exact(std::uint32_t bits) const {
  return bits == 1 || method_ == Method::kMle || method_ == Method::kMillerMadow;
}

// Any one symbol's count is binomial.
double Control::exact_mean(std::uint32_t bits) {
  constexpr double kNegligible = 1e-24;
  const estimators::Setup setup{method_, static_cast<std::uint32_t>(boards_), bits};
  const boost::math::binomial counts(static_cast<double>(boards_), 1 / setup.alphabet());
  const auto estimator = estimators::make_estimator(setup);
  const auto* sum = dynamic_cast<const estimators::SumOverSymbols*>(estimator.get());
  double total = 0;
  double defined = 0;
  for (std::uint32_t count = 0; count <= boards_; ++count) {
    const double chance = pdf(counts, count);
    if (chance < kNegligible) continue;
    const std::optional<double> estimate =
        bits == 1 ? estimate_bit(count)
                  : sum->offset() + (count == 0 ? 0 : setup.alphabet() * sum->term(count));
    total += chance * estimate.value_or(0);
    defined += estimate ? chance : 0;
  }
  return total / defined;
}

std::vector<Survey> Control::simulate(std::uint32_t bits, std::vector<Window> windows,
                                      std::size_t columns, Progress& progress) const {
  const std::size_t challenges = columns / kColumnsAtOnce * bits;
  progress.begin("Estimating fair bits", challenges);
  return survey(fair_fleet(boards_, challenges, kColumnsAtOnce, bits),
                {method_, {.order = bits}, std::move(windows)}, progress);
}

Mean Control::fair_symbol(std::uint32_t bits, Progress& progress, std::size_t columns) {
  columns = is_exact(bits) ? 0 : affordable_columns(columns, boards_);
  if (const auto known = fair_.find({bits, columns}); known != fair_.end()) return known->second;
  if (columns == 0) return fair_[{bits, columns}] = {exact_mean(bits), 0};
  const Tally tally = simulate(bits, {{0, boards_}}, columns, progress)[0].whole;
  return fair_[{bits, columns}] = {tally.mean().value_or(0), tally.error()};
}

double Control::fair_shift(std::uint32_t bits, std::span<const Window> windows, std::size_t columns,
                           Progress& progress) {
  if (is_exact(bits)) {
    return Control(method_, windows[0].count).exact_mean(bits) - fair_symbol(bits, progress).value;
  }
  // On the same columns, nearly all of the simulation's noise cancels.
  std::vector<Window> all(windows.begin(), windows.end());
  all.push_back({0, boards_});
  const std::vector<Survey> surveys =
      simulate(bits, all, affordable_columns(columns, boards_) / 2 + kColumnsAtOnce, progress);
  Tally fewer;
  for (const Survey& each : std::span(surveys).first(windows.size())) fewer += each.whole;
  return fewer.mean().value_or(0) - surveys.back().whole.mean().value_or(0);
}

}  // namespace pufstation::entropy
