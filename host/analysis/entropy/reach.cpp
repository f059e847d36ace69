#include "host/analysis/entropy/reach.hpp"

#include <fmt/core.h>

namespace pufstation::entropy {
namespace {

constexpr std::size_t kLeastSoundBoards = 10;

// The estimator's bias on fair symbols, as a share, beyond its bias on single bits.
double fair_bias(Control& control, std::uint32_t bits, Progress& progress) {
  const double single = control.fair_symbol(1, progress).value;
  return std::abs(control.fair_symbol(bits, progress).value / bits - single) / single;
}

// Enough to expect one repeat among fair symbols.
std::size_t boards_for_repeats(std::uint32_t symbol_bits) {
  return static_cast<std::size_t>(std::ceil(std::exp2((symbol_bits + 1) / 2.0)));
}

}  // namespace

bool too_few_for_repeats(std::size_t boards, std::uint32_t symbol_bits) {
  return boards * boards < std::size_t{1} << symbol_bits;
}

Verdict judge(Control& control, std::uint32_t symbol_bits, Progress& progress) {
  constexpr double kMostBias = 0.1;
  const std::size_t boards = control.boards();
  const std::string_view name = estimators::name_of(control.method());
  if (const auto reason = estimators::overstates(
          {control.method(), static_cast<std::uint32_t>(boards), symbol_bits})) {
    return {Reach::kBlind, *reason + "; use cdm_dber"};
  }
  if (control.fair_symbol(1, progress).value <= 0) {
    return {Reach::kBlind,
            fmt::format("{} is undefined where {} boards differ; use cdm_dber", name, boards)};
  }
  if (symbol_bits > 1 && boards < boards_for_repeats(symbol_bits)) {
    return {
        too_few_for_repeats(boards, symbol_bits) ? Reach::kBlind : Reach::kRough,
        fmt::format("{} boards seldom repeat a {}-bit symbol, so dependence within it cannot be "
                    "seen; use at least {} boards, or a smaller symbol",
                    boards, symbol_bits, boards_for_repeats(symbol_bits))};
  }
  if (const double bias = fair_bias(control, symbol_bits, progress); bias > kMostBias) {
    return {
        Reach::kRough,
        fmt::format("{} is off by {:.0f} % on fair {}-bit symbols from {} boards, so normalising "
                    "may hide dependence; use cdm_dber, or a smaller symbol",
                    name, 100 * bias, symbol_bits, boards)};
  }
  if (boards < kLeastSoundBoards) {
    return {symbol_bits > 1 && boards < kLeastJackknifeBoards ? Reach::kRough : Reach::kLoose,
            fmt::format("{} boards give only a rough rate{}; use at least {}", boards,
                        boards == 2 ? ", and cannot show how another pair would differ" : "",
                        kLeastSoundBoards)};
  }
  return {};
}

std::uint32_t default_order(Control& control, std::uint32_t width, std::size_t most,
                            Progress& progress) {
  constexpr std::size_t kMostOrder = 10;
  constexpr double kMostBias = 0.01;
  most = std::min<std::size_t>({most, kMostOrder, kMostSymbolBits / width});
  std::uint32_t order = 1;
  while (order < most && !too_few_for_repeats(control.boards(), (order + 1) * width) &&
         fair_bias(control, (order + 1) * width, progress) <= kMostBias) {
    ++order;
  }
  return order;
}

}  // namespace pufstation::entropy
