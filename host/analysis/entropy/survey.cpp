#include "host/analysis/entropy/survey.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include <numeric>

#include "host/analysis/entropy/column_reader.hpp"
#include "host/base/random.hpp"

namespace pufstation::entropy {
namespace {

constexpr std::size_t kMegabyte = 1 << 20;
constexpr std::size_t kTableBytes = 64 * kMegabyte;  // for all threads' estimators together

// Challenges are read a slab at a time, and each slab is cut into tiles for the threads. Both hold
// whole groups and start on whole bytes.
struct Cuts {
  std::size_t slab = 0;
  std::size_t tile = 0;
};

Cuts choose_cuts(const FleetShape& shape, std::size_t order) {
  constexpr std::size_t kLineBits = 512;
  const std::size_t stride = Responses::stride_bits(shape.response_bits);
  const std::size_t grain = shape.response_bits == 1 ? 8 * order : order;
  const auto fitting = [&](std::size_t bytes, std::size_t unit) {
    return 8 * bytes / (shape.boards * stride * unit) * unit;
  };
  // Best is to end with a stored block, and to stay in the last cache.
  const std::size_t aligned = std::lcm(grain, shape.block_challenges);
  std::size_t slab = std::max(aligned, fitting(4 * kMegabyte / shape.rounds, aligned));
  if (fitting(128 * kMegabyte, aligned) == 0) {
    slab = std::max(grain, fitting(128 * kMegabyte, grain));
  }
  std::size_t tile = grain * ((4 * kLineBits + grain * stride - 1) / (grain * stride));
  if (tile * stride % kLineBits != 0 && tile * stride < 8 * kLineBits) tile *= 2;
  return {slab, tile};
}

std::size_t count_passes(const FleetShape& shape, const SurveyPlan& plan) {
  constexpr std::size_t kMostPasses = 32;
  if (plan.symbols.width == 1 || plan.symbols.width == shape.response_bits) return 1;
  const std::size_t columns =
      shape.challenges / plan.symbols.order * (shape.response_bits / plan.symbols.width);
  return std::clamp<std::size_t>(plan.least_columns / columns, 1, kMostPasses);
}

// One thread's share of the work.
class Surveyor {
 public:
  Surveyor(const FleetShape& shape, const SurveyPlan& plan, std::size_t table_bytes)
      : symbols_(plan.symbols),
        stride_(Responses::stride_bits(shape.response_bits)),
        passes_(count_passes(shape, plan)),
        positions_(shape.response_bits) {
    const auto reader = [&](std::uint32_t bits) {
      return ColumnReader({plan.method, 0, bits, estimators::Quadrature::kShort, table_bytes},
                          shape.boards, plan.windows);
    };
    if (symbols_.bits() > 1) whole_ = reader(symbols_.bits());
    if (const auto bits = symbols_.narrow_bits(shape.response_bits)) narrow_ = reader(bits);
    for (const Window& window : plan.windows) {
      masks_.push_back(BitColumns::mask_of(window, shape.boards));
      surveys_.push_back({.ones = std::vector<std::uint64_t>(window.count + 1), .passes = passes_});
    }
    // In this order, neighbours share cache lines once transposed.
    std::iota(positions_.begin(), positions_.end(), 0);
    std::ranges::stable_sort(positions_, {}, [](auto at) { return at % BitColumns::kWordBits; });
  }

  // `seed` names the tile, so that its shuffles do not depend on which thread takes it.
  void add_tile(std::span<const Responses> slab, std::size_t first, std::size_t count,
                std::uint64_t seed) {
    columns_.load(slab, first * stride_ / 8, bytes_for(count * stride_));
    for (std::size_t window = 0; window < masks_.size(); ++window) {
      columns_.count_ones(masks_[window], count * positions_.size(), surveys_[window].ones);
    }
    if (!whole_) return;
    if (symbols_.width == 1) return add_groups(count);
    Random random(seed);
    std::iota(positions_.begin(), positions_.end(), 0);
    for (std::size_t pass = 0; pass < passes_; ++pass) {
      random.shuffle(positions_);
      add_groups(count);
    }
  }

  void finish() {
    const auto collect = [&](std::optional<ColumnReader>& reader, Tally Survey::*field) {
      if (!reader) return;
      const std::vector<Tally> tallies = reader->finish();
      for (std::size_t at = 0; at < tallies.size(); ++at) surveys_[at].*field = tallies[at];
    };
    collect(whole_, &Survey::whole);
    collect(narrow_, &Survey::narrow);
  }

  const std::vector<Survey>& surveys() const { return surveys_; }

 private:
  void add_groups(std::size_t challenges) {
    std::array<BitColumns::Plane, kMostSymbolBits> planes{};
    for (std::size_t first = 0; first + symbols_.order <= challenges; first += symbols_.order) {
      for (std::size_t at = 0; at < positions_.size(); at += symbols_.width) {
        const std::size_t width = std::min<std::size_t>(symbols_.width, positions_.size() - at);
        BitColumns::Plane* end = planes.data();
        for (const std::size_t position : std::span(positions_).subspan(at, width)) {
          for (std::size_t response = first; response < first + symbols_.order; ++response) {
            *end++ = columns_.plane(response * stride_ + position);
          }
        }
        (width == symbols_.width ? whole_ : narrow_)->add(columns_, {planes.data(), end});
      }
    }
  }

  Symbols symbols_;
  std::size_t stride_;
  std::size_t passes_;
  std::vector<std::uint32_t> positions_;
  BitColumns columns_;
  std::vector<BitColumns::Mask> masks_;
  std::optional<ColumnReader> whole_;
  std::optional<ColumnReader> narrow_;
  std::vector<Survey> surveys_;
};

void merge(std::vector<Survey>& totals, const std::vector<Survey>& parts) {
  if (totals.empty()) {
    totals = parts;
    return;
  }
  for (std::size_t at = 0; at < parts.size(); ++at) {
    std::ranges::transform(totals[at].ones, parts[at].ones, totals[at].ones.begin(), std::plus());
    totals[at].whole += parts[at].whole;
    totals[at].narrow += parts[at].narrow;
  }
}

}  // namespace

std::vector<Survey> survey(const Fleet& fleet, const SurveyPlan& plan, Progress& progress) {
  const FleetShape& shape = fleet.shape();
  const Cuts cuts = choose_cuts(shape, plan.symbols.order);
  const std::size_t estimators = plan.windows.size() * tbb::this_task_arena::max_concurrency();
  tbb::enumerable_thread_specific<Surveyor> surveyors(
      [&] { return Surveyor(shape, plan, kTableBytes / estimators); });

  std::vector<Responses> slab(shape.boards);
  for (std::size_t start = 0; start < shape.challenges; start += cuts.slab) {
    const std::size_t count = std::min(cuts.slab, shape.challenges - start);
    tbb::parallel_for(std::size_t{0}, shape.boards, [&](std::size_t board) {
      fleet.read_reference(board, start, count, slab[board]);
    });
    tbb::parallel_for(std::size_t{0}, count, cuts.tile, [&](std::size_t first) {
      const std::size_t size = std::min(cuts.tile, count - first);
      surveyors.local().add_tile(slab, first, size, start + first);
      progress.advance(size);
    });
  }

  tbb::parallel_for_each(surveyors, [](Surveyor& surveyor) { surveyor.finish(); });
  std::vector<Survey> totals;
  for (const Surveyor& surveyor : surveyors) merge(totals, surveyor.surveys());
  return totals;
}

}  // namespace pufstation::entropy
