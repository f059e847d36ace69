#include "proto/bitflip.pb.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "host/report/text/phrases.hpp"
#include "host/report/text/table.hpp"
#include "host/report/text/view.hpp"

namespace pufstation::report {
namespace {

constexpr int kDecimals = 5;
constexpr int kMostListed = 24;
constexpr int kListedOfMany = 16;

std::string score(double value, bool is_defined = true) {
  return figure(is_defined, value, kDecimals);
}

// An unset message reads as the default instance.
std::string range(const api::Interval& bounds) {
  return &bounds == &api::Interval::default_instance() ? "-" : interval(bounds, kDecimals);
}

std::string scores_table(const api::BitflipScores& all) {
  Table table({"Score", ">Value", ">95 % interval", ">Ideal PUF"});
  const auto add = [&](std::string name, double value, const api::Interval& bounds, double ideal) {
    table.add({std::move(name), score(value, all.has_mean_i2o1()), range(bounds),
               score(ideal, all.has_mean_i2o1())});
  };
  add("Mean I2O1", all.mean_i2o1(), all.mean_i2o1_interval(), all.mean_i2o1_ideal());
  if (all.has_corrected()) {
    add("  corrected for noise", all.corrected().mean_i2o1(), all.corrected().mean_i2o1_interval(),
        all.corrected().mean_i2o1_ideal());
  }
  if (!all.per_output_bit().empty()) {
    add("  of each output bit alone", all.mean_output_bit_i2o1(), api::Interval::default_instance(),
        all.mean_output_bit_i2o1_ideal());
  }
  add("A2O1", all.a2o1(), all.a2o1_interval(), all.a2o1_ideal());
  add("Gap between them", all.gap(), all.gap_interval(), all.gap_ideal());
  add("Affine share", all.affine_share(), all.affine_share_interval(), all.affine_share_ideal());
  add("Non-affine share", all.non_affine_share(), all.non_affine_share_interval(),
      all.non_affine_share_ideal());
  add("Total influence", all.total_influence(), all.total_influence_interval(),
      all.total_influence_ideal());
  add(fmt::format("Noise sensitivity at {}", all.epsilon()), all.noise_sensitivity(),
      all.noise_sensitivity_interval(), all.noise_sensitivity_ideal());
  if (all.has_multiple_flips()) {
    const api::BitflipMultiple& more = all.multiple_flips();
    add(fmt::format("Mean I2O{0} ({0} bits flipped)", more.flipped_bits()), more.mean_i2o(),
        more.mean_i2o_interval(), more.mean_i2o_ideal());
    add("  flip probability", more.flip_probability(), more.flip_probability_interval(), 0.5);
  }
  std::string text = table.str();
  if (all.has_corrected()) {
    text += fmt::format("Rounds differ in {:.3g} % of bits; the correction assumes {} noise.\n",
                        100 * all.corrected().round_distance(), all.corrected().noise_model());
  }
  return text;
}

// All `count` rows or, of many, some evenly spread from the first to the last.
template <class MakeRow>
std::string spread_table(std::string_view title, Table table, int count, MakeRow row) {
  const int listed = count <= kMostListed ? count : kListedOfMany;
  for (int at = 0; at < listed; ++at) table.add(row(at * (count - 1) / std::max(1, listed - 1)));
  const std::string note =
      listed == count ? "" : fmt::format(" ({} of {}; --json has all)", listed, grouped(count));
  return fmt::format("\n{}{}\n{}", title, note, table.str());
}

// A mark on a scale from 0 to 1, with the ideal in the middle.
std::string gauge(double probability) {
  std::string scale = "0 ..........|.......... 1";
  if (!std::isnan(probability)) scale[2 + std::lround(20 * probability)] = '#';
  return scale;
}

std::string positions_table(const api::BitflipScores& all) {
  return spread_table("Flip probability S_j over the boards",
                      Table({">j", ">Pairs", ">Mean", ">10 %", ">Median", ">90 %", ""}),
                      all.per_position_size(), [&](int at) -> std::vector<std::string> {
                        const api::BitflipPosition& position = all.per_position(at);
                        const auto share = [&](double value) {
                          return figure(position.pairs() != 0, value);
                        };
                        return {std::to_string(position.position()),
                                grouped(position.pairs()),
                                share(all.mean_flip_probability(at)),
                                share(position.p10()),
                                share(position.median()),
                                share(position.p90()),
                                gauge(all.mean_flip_probability(at))};
                      });
}

template <class Item, class Score>
std::vector<const Item*> descending(const google::protobuf::RepeatedPtrField<Item>& items,
                                    Score score_of) {
  std::vector<const Item*> sorted(items.pointer_begin(), items.pointer_end());
  std::ranges::stable_sort(sorted, std::greater(), score_of);
  return sorted;
}

std::string boards_table(const api::BitflipScores& all) {
  const auto boards = descending(all.per_board(), &api::BitflipBoard::i2o1);
  return spread_table("Boards, worst first", Table({"Board", ">I2O1", ">95 % interval"}),
                      all.per_board_size(), [&](int at) -> std::vector<std::string> {
                        const api::BitflipBoard& board = *boards[at];
                        return {board.serial(), score(board.i2o1()), range(board.i2o1_interval())};
                      });
}

std::string output_bits_table(const api::BitflipScores& all) {
  const auto bits = descending(all.per_output_bit(), &api::BitflipOutputBit::mean_i2o1);
  return spread_table("Output bits, worst first", Table({">Bit", ">Mean I2O1", ">Mean S_j"}),
                      all.per_output_bit_size(), [&](int at) -> std::vector<std::string> {
                        return {std::to_string(bits[at]->bit()), score(bits[at]->mean_i2o1()),
                                figure(true, bits[at]->flip_probability())};
                      });
}

std::string all_tables(const api::BitflipScores& all) {
  std::string text = fmt::format("{} one bit apart", counted(all.pairs(), "pair"));
  if (all.repeated_challenges() != 0) {
    text += fmt::format("; {} left out", counted(all.repeated_challenges(), "repeated challenge"));
  }
  text += "\n\n" + scores_table(all) + positions_table(all);
  if (!all.has_mean_i2o1()) return text;
  if (all.per_board_size() > 1) text += boards_table(all);
  if (!all.per_output_bit().empty()) text += output_bits_table(all);
  return text;
}

std::string render_analysis(const api::AnalyzeBitflipResult& result) {
  std::string text = describe(result.provenance()) + all_tables(result.scores());
  if (result.delays().empty()) return text;
  Table table({">Delay", ">Mean S_j", ">Mean I2O1", ">95 % interval", ">Corrected", ">A2O1",
               ">Each bit alone", ""});
  for (const api::BitflipDelay& at : result.delays()) {
    table.add({std::to_string(at.delay()), figure(at.has_flip_probability(), at.flip_probability()),
               score(at.mean_i2o1(), at.has_mean_i2o1()), range(at.mean_i2o1_interval()),
               score(at.corrected_mean_i2o1(), at.has_corrected_mean_i2o1()),
               score(at.a2o1(), at.has_a2o1()),
               score(at.mean_output_bit_i2o1(), at.has_mean_output_bit_i2o1()),
               at.delay() == result.provenance().delay() ? "shown above" : ""});
  }
  return text + "\nAll delays (choose one with --delay)\n" + table.str();
}

std::string sweep_table(const api::StudyResult& result) {
  const bool is_noisy = result.points(0).scores().has_corrected();
  std::vector<std::string> headings = {">" + result.sweep(), ">Mean I2O1", ">95 % interval",
                                       ">Ideal PUF"};
  if (is_noisy) headings.insert(headings.end(), {">Corrected", ">Ideal PUF"});
  headings.insert(headings.end(), {">A2O1", ">Total influence", ">Noise sensitivity", "Design"});
  Table table(headings);
  for (const api::StudyPoint& point : result.points()) {
    const api::BitflipScores& all = point.scores();
    std::vector<std::string> row = {std::to_string(point.value()), score(all.mean_i2o1()),
                                    range(all.mean_i2o1_interval()), score(all.mean_i2o1_ideal())};
    if (is_noisy) {
      row.insert(row.end(),
                 {score(all.corrected().mean_i2o1()), score(all.corrected().mean_i2o1_ideal())});
    }
    row.insert(row.end(), {score(all.a2o1()), figure(true, all.total_influence(), 2),
                           figure(true, point.sampled_noise_sensitivity()), point.puf()});
    table.add(row);
  }
  return table.str();
}

std::string render_study(const api::StudyResult& result) {
  const api::StudyPoint& design = result.design();
  const std::string head = fmt::format(
      "Study (simulated){}{}\n{}, {}, {}\n", design.has_puf() ? ": " : "", design.puf(),
      counted(result.instances(), "chip"), counted(result.base_challenges(), "base challenge"),
      result.noise() == 0 ? "no noise" : fmt::format("noise {}", result.noise()));
  if (result.has_sweep()) return head + "\n" + sweep_table(result);
  return head + all_tables(design.scores()) +
         fmt::format("\nNoise sensitivity at {}, sampled directly: {} ({})\n",
                     design.scores().epsilon(), score(design.sampled_noise_sensitivity()),
                     range(design.sampled_noise_sensitivity_interval()));
}

using TableRows = std::span<const api::BitflipTableRow* const>;

// One family's rows, by size and then by instances.
std::string paper_table(TableRows rows) {
  static const std::map<std::string, std::pair<std::string, std::string>> kTitles = {
      {"xor_arbiter", {"Table I: k-XOR Arbiter PUF", ">k"}},
      {"ff_arbiter", {"Table II: Feed-Forward Arbiter PUF with l loops", ">l"}},
      {"xor_bistable_ring", {"Table III: k-XOR Bistable Ring PUF", ">k"}}};
  const auto& [title, size_heading] = kTitles.at(rows.front()->family());
  const std::size_t columns = rows.size() / rows.back()->size();
  std::vector<std::string> headings = {size_heading};
  for (const auto* row : rows.first(columns)) {
    headings.push_back(">" + counted(row->instances(), "instance"));
  }
  Table table(headings);
  for (; !rows.empty(); rows = rows.subspan(columns)) {
    std::vector<std::string> cells = {std::to_string(rows.front()->size())};
    for (const auto* row : rows.first(columns)) cells.push_back(score(row->i2o1()));
    table.add(cells);
  }
  return fmt::format("\n{}\n{}", title, table.str());
}

std::string render_tables(const api::ReproduceBitflipTablesResult& result) {
  std::string text = fmt::format(
      "Mean I2O1 (simulated) of the instances of Stefani et al.: {} bits, {}.\n"
      "An ideal PUF would score {}.\n",
      result.challenge_bits(), counted(result.base_challenges(), "base challenge"),
      score(result.i2o1_ideal()));
  for (TableRows rows(result.rows().data(), result.rows().size()); !rows.empty();) {
    const std::size_t count =
        std::ranges::count(rows, rows.front()->family(), &api::BitflipTableRow::family);
    text += paper_table(rows.first(count));
    rows = rows.subspan(count);
  }
  return text;
}

const TextView kAnalysis(render_analysis);
const TextView kStudy(render_study);
const TextView kTables(render_tables);

}  // namespace
}  // namespace pufstation::report
