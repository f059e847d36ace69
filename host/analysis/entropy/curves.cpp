#include "host/analysis/entropy/curves.hpp"

#include "host/analysis/entropy/fleets.hpp"

namespace pufstation::entropy {
namespace {

SizePoint measure_point(const Fleet& sample, Control& control, Symbols symbols,
                        Progress& progress) {
  constexpr std::size_t kShuffledColumns = 4096;
  const FleetShape& shape = sample.shape();
  const std::uint32_t bits = symbols.bits();
  const double fair = control.fair_symbol(bits, progress).value;
  const bool blind = judge(control, bits, progress).reach == Reach::kBlind;
  progress.begin("Comparing symbol sizes", shape.challenges);
  const Survey found = survey(
      sample, {control.method(), symbols, {{0, shape.boards}}, kShuffledColumns}, progress)[0];
  const auto mean = (bits == 1 ? control.tally_bits(found.ones) : found.whole).mean();

  const std::size_t columns =
      (shape.challenges / symbols.order) * (shape.response_bits / symbols.width);
  SizePoint point{bits, columns * shape.boards};
  if (mean) point.raw = *mean / bits;
  if (fair > 0) point.fair = fair / bits;
  if (mean && fair > 0 && !blind) point.normalized = *mean / fair;
  return point;
}

void add_conditional(SizePoint& point, const SizePoint& shorter) {
  if (!point.normalized || (shorter.symbol_bits > 0 && !shorter.normalized)) return;
  point.conditional =
      point.symbol_bits * *point.normalized - shorter.symbol_bits * shorter.normalized.value_or(0);
}

std::vector<SizePoint> curve(const Fleet& sample, Control& control, std::uint32_t Symbols::*varied,
                             std::size_t most, Progress& progress) {
  std::vector<SizePoint> points;
  for (std::uint32_t size = 1; size <= most; ++size) {
    if (too_few_for_repeats(control.boards(), size)) break;
    Symbols symbols;
    symbols.*varied = size;
    SizePoint point = measure_point(sample, control, symbols, progress);
    add_conditional(point, points.empty() ? SizePoint{} : points.back());
    points.push_back(point);
  }
  return points;
}

std::optional<AcrossChips> across_chips(const Fleet& sample, const Choice& choice,
                                        Progress& progress) {
  constexpr std::size_t kLeastChallenges = 8;
  constexpr std::size_t kUsualChallenges = 1024;
  const FleetShape& shape = sample.shape();
  const std::size_t challenges =
      std::min(shape.challenges, choice.sample ? kMostBoards : kUsualChallenges);
  if (challenges < kLeastChallenges) return std::nullopt;

  const MemoryFleet exchanged = exchanged_sample(sample, challenges);
  Control control(choice.method, challenges);
  const std::uint32_t order = choice.order ? std::min<std::size_t>(*choice.order, shape.boards)
                                           : default_order(control, 1, shape.boards, progress);
  const auto at_order = [&](std::uint32_t boards) {
    return boards == 0 ? SizePoint{} : measure_point(exchanged, control, {boards, 1}, progress);
  };
  AcrossChips result{challenges, at_order(1), at_order(order)};
  add_conditional(result.chosen, at_order(order - 1));
  return result;
}

}  // namespace

Curves measure_curves(const Fleet& sample, RateMeter& meter, const Choice& choice,
                      Progress& progress) {
  constexpr std::uint32_t kUsualOrders = 10;
  constexpr std::uint32_t kUsualWidths = 12;
  const std::size_t orders = std::min<std::size_t>(std::max(kUsualOrders, meter.symbols().order),
                                                   sample.shape().challenges);
  const std::size_t widths = std::min<std::size_t>(std::max(kUsualWidths, meter.symbols().width),
                                                   sample.shape().response_bits);
  return {curve(sample, meter.control(), &Symbols::order, orders, progress),
          curve(sample, meter.control(), &Symbols::width, widths, progress),
          across_chips(sample, choice, progress)};
}

}  // namespace pufstation::entropy
