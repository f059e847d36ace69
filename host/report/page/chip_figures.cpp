#include <fmt/core.h>

#include "host/report/page/figure_list.hpp"

namespace pufstation::report {
namespace {

Figure entropy_of_each(const api::AnalyzeChipsResult& chips) {
  Series sound{
      .name = "not flagged", .style = Style::kPoints, .in_legend = chips.flagged_boards() > 0};
  Series flagged{.name = "flagged", .style = Style::kPoints, .colour = 1};
  double number = 0;
  for (const api::ChipFindings& chip : chips.per_board()) {
    Series& series = chip.flagged() ? flagged : sound;
    series.rows.push_back({++number, or_nan(chip.has_entropy(), chip.entropy())});
    series.boards.push_back(chip.serial());
  }
  if (number < 2) return {};
  return {.name = "chip-entropy",
          .title = "Entropy of each chip",
          .caption = fmt::format("Of each chip's own responses, in {}-bit symbols. A chip may also "
                                 "be flagged for periods, stuck bits or a near-duplicate.",
                                 chips.symbol_bits()),
          .x = counting_axis("Chip, in the order of the run", "chip", chips.per_board_size()),
          .y = {"Entropy (bits per response bit)", "entropy"},
          .series = {sound, flagged}};
}

Figure spectra(const api::AnalyzeChipsResult& chips) {
  Figure figure{
      .name = "chip-spectrum",
      .title = "Spectrum of the responses",
      .caption =
          "The strongest line in each band. A line above the threshold means that "
          "responses repeat along the challenges, as they will if the challenges are related.",
      .x = {"Frequency (cycles per challenge)", "frequency", 0, 0.5},
      .y = {"Power (multiples of the mean)", "power", 0}};
  for (const api::ChipSpectrum& spectrum : chips.spectra()) {
    Series line{.name = spectrum.serial(), .colour = figure.series.size()};
    if (chips.spectra_size() > 1) line.name += fmt::format(" ({})", spectrum.role());
    for (const double power : spectrum.power()) {
      const double middle = static_cast<double>(line.rows.size()) + 0.5;
      line.rows.push_back({0.5 * middle / spectrum.power_size(), power});
    }
    figure.series.push_back(std::move(line));
  }
  if (chips.has_spectral_threshold() && !figure.series.empty()) {
    const double threshold = chips.spectral_threshold();
    figure.series.push_back({.name = "threshold",
                             .colour = kGrey,
                             .dashed = true,
                             .rows = {{0, threshold}, {0.5, threshold}}});
  }
  return figure;
}

}  // namespace

void add_chip_figures(FigureList& figures) {
  for (const FigureList::Entry& entry : figures.entries()) {
    if (!entry.subject.chips) continue;
    figures.add_own(entry, entropy_of_each(*entry.subject.chips));
    figures.add_own(entry, spectra(*entry.subject.chips));
  }
}

}  // namespace pufstation::report
