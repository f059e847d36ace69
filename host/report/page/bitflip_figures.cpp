#include <fmt/core.h>

#include <algorithm>

#include "host/base/wording.hpp"
#include "host/report/page/figure_list.hpp"

namespace pufstation::report {
namespace {

constexpr std::size_t kMostNamedBoards = 8;
constexpr std::size_t kMostBoardPoints = 16'384;
constexpr std::size_t kMostBoxes = 256;

Figure over_positions(std::string name, std::string title, std::size_t positions) {
  return {.name = std::move(name),
          .title = std::move(title),
          .x = counting_axis("Flipped challenge position j", "position", positions),
          .y = {"Flip probability S_j", "flip_probability", 0, 1},
          .marks = {{.at = 0.5, .label = "ideal"}}};
}

void mark_loops(const api::BitflipScores& scores, Figure& figure) {
  for (const std::uint32_t position : scores.loop_starts()) {
    figure.marks.push_back({.vertical = true, .at = position + 0.5, .label = "loop start"});
  }
  if (!scores.loop_starts().empty()) {
    figure.caption += " Dotted verticals stand where a feed-forward loop starts.";
  }
}

Figure per_chip(const api::BitflipScores& scores) {
  const std::size_t positions = scores.mean_flip_probability_size();
  const std::size_t boards = scores.per_board_size();
  const std::size_t drawn =
      std::min(boards, std::max(kMostBoardPoints / positions, std::size_t{2}));
  Figure figure = over_positions("flip-probability", "Flip probability of each chip", positions);
  figure.caption = "How often the response changes when challenge bit j alone is flipped.";
  if (drawn < boards)
    figure.caption += fmt::format(" The first {} of {} chips are drawn.", drawn, boards);
  const bool named = boards <= kMostNamedBoards;
  for (std::size_t board = 0; board < drawn; ++board) {
    figure.series.push_back({.name = scores.per_board(board).serial(),
                             .style = !named       ? Style::kFaintLine
                                      : boards > 2 ? Style::kLine
                                                   : Style::kCurve,
                             .colour = named ? board : 0,
                             .in_legend = named,
                             .rows = numbered_rows(scores.per_board(board).flip_probability())});
  }
  if (!named) {
    figure.series.push_back({.name = fmt::format("mean of {}", counted(boards, "chip")),
                             .colour = kBlack,
                             .rows = numbered_rows(scores.mean_flip_probability())});
  }
  mark_loops(scores, figure);
  return figure;
}

Figure boxes(const api::BitflipScores& scores) {
  const std::size_t positions = scores.per_position_size();
  Figure figure = over_positions("flip-probability-boxes", "Spread between chips", positions);
  Series spread{.name = counted(scores.per_board_size(), "chip"), .style = Style::kBoxes};
  Series band{.name = "10th to 90th percentile", .style = Style::kBand};
  Series median{.name = "median"};
  for (const api::BitflipPosition& at : scores.per_position()) {
    if (!at.has_median()) continue;
    const double x = at.position();
    spread.rows.push_back({x, at.median(), at.p10(), at.p25(), at.p75(), at.p90()});
    band.rows.push_back({x, at.median(), at.p10(), at.p90()});
    median.rows.push_back({x, at.median()});
  }
  if (positions <= kMostBoxes) {
    figure.series = {spread};
    figure.caption =
        "Boxes span the quartiles, with the median in black; whiskers reach the 10th and 90th "
        "percentiles.";
  } else {
    figure.series = {band, median};
    figure.caption = "There are too many positions for boxes, so a band spans the percentiles.";
  }
  mark_loops(scores, figure);
  return figure;
}

Figure mean_curves(const FigureList& figures) {
  std::size_t positions = 0;
  std::vector<Series> curves;
  for (const auto& [subject, index] : figures.entries()) {
    if (!subject.bitflip) continue;
    curves.push_back({.name = figures.label(subject, ""),
                      .colour = index,
                      .rows = numbered_rows(subject.bitflip->mean_flip_probability())});
    positions = std::max(positions, curves.back().rows.size());
  }
  Figure figure = over_positions("mean-flip-probability", "Mean flip probability", positions);
  figure.caption = "The mean over chips. It hides chips that stray to either side; I2O1 does not.";
  figure.series = std::move(curves);
  return figure;
}

Figure descending_scores(const FigureList& figures) {
  Figure figure{
      .name = "i2o1",
      .title = "I2O1 of each chip, in descending order",
      .caption = "A chip's mean distance of the flip probability from one half. Lower is better.",
      .y = {"I2O1 (0 is ideal, 0.5 worst)", "i2o1", 0}};
  std::size_t boards = 0;
  for (const auto& [subject, index] : figures.entries()) {
    if (!subject.bitflip) continue;
    std::vector<std::pair<double, std::string>> ranked;
    for (const api::BitflipBoard& board : subject.bitflip->per_board()) {
      if (board.has_i2o1()) ranked.emplace_back(board.i2o1(), board.serial());
    }
    std::ranges::sort(ranked, std::greater());
    boards = std::max(boards, ranked.size());
    Series curve{.name = figures.label(subject, ""),
                 .style = ranked.size() > 60 ? Style::kLine : Style::kCurve,
                 .colour = index,
                 .in_legend = figures.is_comparison()};
    for (const auto& [score, serial] : ranked) {
      curve.rows.push_back({static_cast<double>(curve.rows.size() + 1), score});
      curve.boards.push_back(serial);
    }
    figure.series.push_back(std::move(curve));
    if (!figures.is_comparison() && subject.bitflip->has_mean_i2o1_ideal()) {
      figure.marks = {
          {.at = subject.bitflip->mean_i2o1_ideal(), .label = "ideal PUF, same sample"}};
    }
  }
  if (boards < 2) figure.series.clear();
  figure.x = counting_axis("Chip, by rank", "rank", boards);
  return figure;
}

Figure scores_over_sweep(const Findings& findings) {
  Series i2o1{.name = "mean I2O1", .style = Style::kInterval};
  Series a2o1{.name = "A2O1", .style = Style::kInterval, .colour = 1};
  Series corrected{
      .name = "mean I2O1, corrected for noise", .style = Style::kInterval, .colour = 2};
  Series ideal{.name = "I2O1 of an ideal PUF", .dashed = true};
  Series ideal_corrected{.name = "corrected I2O1 of an ideal PUF", .colour = 2, .dashed = true};
  Series ideal_a2o1{.name = "A2O1 of an ideal PUF", .colour = 1, .dashed = true};
  for (std::size_t at = 0; at < findings.subjects.size(); ++at) {
    const api::BitflipScores& scores = *findings.subjects[at].bitflip;
    const double x = findings.swept_values[at];
    i2o1.rows.push_back(row_with(x, or_nan(scores.has_mean_i2o1(), scores.mean_i2o1()),
                                 scores.has_mean_i2o1_interval(), scores.mean_i2o1_interval()));
    a2o1.rows.push_back(row_with(x, or_nan(scores.has_a2o1(), scores.a2o1()),
                                 scores.has_a2o1_interval(), scores.a2o1_interval()));
    ideal.rows.push_back({x, or_nan(scores.has_mean_i2o1_ideal(), scores.mean_i2o1_ideal())});
    ideal_a2o1.rows.push_back({x, or_nan(scores.has_a2o1_ideal(), scores.a2o1_ideal())});
    if (!scores.has_corrected()) continue;
    const api::BitflipCorrection& without_noise = scores.corrected();
    ideal_corrected.rows.push_back({x, without_noise.mean_i2o1_ideal()});
    corrected.rows.push_back(row_with(x, without_noise.mean_i2o1(),
                                      without_noise.has_mean_i2o1_interval(),
                                      without_noise.mean_i2o1_interval()));
  }
  std::vector<Series> series = {i2o1, ideal, a2o1, ideal_a2o1};
  if (!corrected.rows.empty()) series.insert(series.end(), {corrected, ideal_corrected});
  const auto [least, most] = std::ranges::minmax(findings.swept_values);
  const double margin = std::max(0.5, (most - least) / 40);
  return {.name = "scores",
          .title = "Scores against " + findings.swept,
          .caption = "Lower is better. Bars are 95 % intervals.",
          .x = {"Design parameter: " + findings.swept, findings.swept, least - margin,
                most + margin, true},
          .y = {"Mean distance of S_j from 1/2", "score", 0},
          .series = series};
}

}  // namespace

void add_bitflip_figures(FigureList& figures) {
  if (!figures.findings().swept.empty()) figures.add_shared(scores_over_sweep(figures.findings()));
  if (figures.is_comparison()) figures.add_shared(mean_curves(figures));
  for (const FigureList::Entry& entry : figures.entries()) {
    if (!entry.subject.bitflip) continue;
    const api::BitflipScores& scores = *entry.subject.bitflip;
    const bool has_spread = scores.per_board_size() > 1;
    // In a sweep, a line for each chip of each design would swamp the page.
    if (figures.findings().swept.empty() || !has_spread) figures.add_own(entry, per_chip(scores));
    if (has_spread) figures.add_own(entry, boxes(scores));
  }
  figures.add_shared(descending_scores(figures));
}

}  // namespace pufstation::report
