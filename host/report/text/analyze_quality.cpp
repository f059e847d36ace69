#include <algorithm>

#include "host/report/text/phrases.hpp"
#include "host/report/text/table.hpp"
#include "host/report/text/view.hpp"
#include "proto/quality.pb.h"

namespace pufstation::report {
namespace {

using Result = api::AnalyzeQualityResult;

constexpr int kMostBoardsShown = 16;

void add_range(Table& table, const std::string& name,
               const google::protobuf::RepeatedField<double>& by_position) {
  if (by_position.size() < 2) return;
  const auto [low, high] = std::minmax_element(by_position.begin(), by_position.end());
  table.add({name + ", lowest", figure(true, *low),
             fmt::format("at position {}", low - by_position.begin() + 1)});
  table.add({name + ", highest", figure(true, *high),
             fmt::format("at position {}", high - by_position.begin() + 1)});
}

std::string fleet_table(const Result& result) {
  Table table({"", ">", ""});
  const auto add = [&](const std::string& name, bool is_defined, double value,
                       const std::string& meaning, const char* need) {
    table.add({name, figure(is_defined, value, value > 0 && value < 0.01 ? 6 : 4),
               is_defined ? meaning : need});
  };
  const api::ClosestBoards& closest = result.closest_boards();
  add("Ones", true, result.ones(), "ideally 0.5", "");
  add("Inter distance", result.has_inter_distance(), result.inter_distance(),
      "between boards, ideally 0.5", "needs two boards");
  add("Closest two boards", result.has_min_inter_distance(), result.min_inter_distance(),
      closest.first() + " and " + closest.second(), "needs two boards");
  add("Unanimous bits", result.has_unanimous_bits(), result.unanimous_bits(),
      "the same on every board", "needs two boards");
  add("Intra distance", result.has_intra_distance(), result.intra_distance(),
      "between rounds: the voted error", "needs two rounds");
  add("Stable bits", result.has_stable_bits(), result.stable_bits(), "the same in every round",
      "needs two rounds");
  add("Single-evaluation error", result.has_single_evaluation_error(),
      result.single_evaluation_error(), "evaluated bits that were outvoted",
      "needs counts of two votes or more");
  add_range(table, "Bit aliasing", result.bit_aliasing());
  add_range(table, "Bit stability", result.bit_stability());
  return table.str();
}

std::string drift_lines(const api::DriftSummary& drift) {
  const api::Provenance& reference = drift.reference();
  return fmt::format(
      "\nDrift from run {} ({}{}), on {} and {}: mean {:.4f}, largest {:.4f} ({})\n",
      reference.run(), reference.origin(),
      reference.has_temperature() ? fmt::format(", {} C", reference.temperature()) : "",
      counted(drift.boards(), "board"), counted(drift.challenges(), "challenge"),
      drift.mean_drift(), drift.max_drift(), drift.most_drifted());
}

std::string board_table(const Result& result) {
  std::vector<api::BoardQuality> boards(result.per_board().begin(), result.per_board().end());
  std::string heading = "\n";
  if (boards.size() > kMostBoardsShown) {
    std::ranges::stable_sort(boards, std::greater(), [](const api::BoardQuality& board) {
      return std::tuple(board.drift(), board.intra_distance(), std::abs(board.ones() - 0.5));
    });
    boards.resize(kMostBoardsShown);
    const char* worst = result.has_against()          ? "most drifted"
                        : result.has_intra_distance() ? "noisiest"
                                                      : "most biased";
    heading += fmt::format("The {} {} boards; --json has all.\n", kMostBoardsShown, worst);
  }
  Table table(
      {"Board", ">Ones", ">Intra", ">Stable", ">Single", result.has_against() ? ">Drift" : ""});
  for (const api::BoardQuality& board : boards) {
    table.add({board.serial(), figure(true, board.ones()),
               figure(board.has_intra_distance(), board.intra_distance()),
               figure(board.has_stable_bits(), board.stable_bits()),
               figure(board.has_single_evaluation_error(), board.single_evaluation_error()),
               result.has_against() ? figure(board.has_drift(), board.drift()) : ""});
  }
  return heading + table.str();
}

std::string render(const Result& result) {
  std::string text = describe(result.provenance()) + "\n" + fleet_table(result);
  if (result.has_against()) text += drift_lines(result.against());
  return result.per_board_size() > 1 ? text + board_table(result) : text;
}

const TextView kView(render);

}  // namespace
}  // namespace pufstation::report
