#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "host/report/page/figure_list.hpp"

namespace pufstation::report {
namespace {

constexpr std::size_t kMostBins = 128;
constexpr std::size_t kMostMapCells = 16'384;

template <class Value>
std::span<const Value> span_of(const google::protobuf::RepeatedField<Value>& values) {
  return {values.data(), static_cast<std::size_t>(values.size())};
}

// Each bin holds `step` whole distances, and stands at their middle.
Series histogram(std::string name, std::size_t colour, std::span<const std::uint64_t> counts,
                 std::size_t step, double word_bits) {
  Series series{.name = std::move(name), .style = Style::kBars, .colour = colour};
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  for (std::size_t first = 0; first < counts.size() && total > 0; first += step) {
    const auto bin = counts.subspan(first, std::min(step, counts.size() - first));
    const double middle = static_cast<double>(2 * first + step - 1) / 2;
    series.rows.push_back(
        {middle / word_bits, std::accumulate(bin.begin(), bin.end(), 0.0) / total});
  }
  return series;
}

std::size_t farthest(std::span<const std::uint64_t> counts) {
  while (counts.size() > 1 && counts.back() == 0) counts = counts.first(counts.size() - 1);
  return counts.empty() ? 0 : counts.size() - 1;
}

void add_histograms(FigureList& figures, const FigureList::Entry& entry) {
  const api::DistanceHistograms& counts = entry.subject.quality->histograms();
  const std::span<const std::uint64_t> inter = span_of(counts.inter());
  const std::span<const std::uint64_t> intra = span_of(counts.intra());
  const double bits = counts.word_bits();
  // One board's rounds lie close together, so alone they get a closer look.
  const std::size_t reach = std::max({farthest(inter), farthest(intra),
                                      std::size_t{inter.empty() ? 4 : counts.word_bits() * 3 / 5}});
  const std::size_t step = reach / kMostBins + 1;
  const std::size_t drawn = (reach / step + 2) * step;
  Figure figure{
      .name = "distances",
      .title = "Distances between boards and between rounds",
      .caption = fmt::format("Words of {} response bits, compared. A board can be recognised if "
                             "intra distances stay well below inter distances.",
                             bits),
      .x = {"Hamming distance (share of bits)", "distance", -static_cast<double>(step) / bits,
            static_cast<double>(drawn) / bits},
      .y = {"Share of compared words", "share", 0},
      .series = {
          histogram("inter: two boards", 0, inter.first(std::min(drawn, inter.size())), step, bits),
          histogram("intra: two rounds of one board", 1, intra.first(std::min(drawn, intra.size())),
                    step, bits)}};
  if (!inter.empty()) figure.marks = {{.vertical = true, .at = 0.5, .label = "ideal inter"}};
  figures.add_own(entry, std::move(figure));
}

void add_aliasing_map(FigureList& figures, const FigureList::Entry& entry) {
  const api::AnalyzeQualityResult& quality = *entry.subject.quality;
  const std::span<const double> all = span_of(quality.bit_aliasing());
  if (all.size() < 2) return;
  const std::span<const double> shares = all.first(std::min(all.size(), kMostMapCells));
  double reach = 0.05;
  for (const double share : shares) reach = std::max(reach, std::abs(share - 0.5));
  reach = std::ceil(reach * 20) / 20;
  Figure figure{
      .name = "bit-aliasing",
      .title = "Bit aliasing",
      .caption =
          "How often each response position is 1, over all boards and challenges. One half, "
          "in white, is ideal. Positions run along each row, from the top left.",
      .x = {"Response position", "position"},
      .y = {"Share of ones", "share_of_ones", 0.5 - reach, 0.5 + reach},
      .series = {
          {.name = entry.subject.name, .style = Style::kMap, .rows = numbered_rows(shares)}}};
  if (shares.size() < all.size()) {
    figure.caption += fmt::format(" The first {} of {} are drawn.", shares.size(), all.size());
  }
  figures.add_own(entry, std::move(figure));
}

}  // namespace

void add_quality_figures(FigureList& figures) {
  for (const FigureList::Entry& entry : figures.entries()) {
    if (!entry.subject.quality) continue;
    add_histograms(figures, entry);
    add_aliasing_map(figures, entry);
  }
}

}  // namespace pufstation::report
