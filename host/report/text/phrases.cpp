#include "host/report/text/phrases.hpp"

#include "host/base/text.hpp"

namespace pufstation::report {

std::string figure(bool is_defined, double value, int decimals) {
  return is_defined ? fmt::format("{:.{}f}", value, decimals) : "-";
}

std::string interval(const api::Interval& range, int decimals) {
  return fmt::format("{0:.{2}f} to {1:.{2}f}", range.low(), range.high(), decimals);
}

std::string duration(double seconds) {
  if (seconds < 10) return fmt::format("{:.1f} s", seconds);
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  if (seconds < 7200) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

std::string simulated_mark(bool simulated) { return simulated ? " (simulated)" : ""; }

std::string describe(const api::Provenance& provenance) {
  std::string text = fmt::format(
      "Run {} ({}){}{}\n{}, {}, {}", provenance.run(), provenance.origin(),
      provenance.puf().empty() ? "" : ": ", provenance.puf(), counted(provenance.boards(), "board"),
      counted(provenance.challenges(), "challenge"), counted(provenance.rounds(), "round"));
  if (provenance.has_votes()) text += " of " + counted(provenance.votes(), "vote");
  if (provenance.has_delay()) text += fmt::format(", delay {}", provenance.delay());
  if (provenance.has_temperature()) text += fmt::format(", {} C", provenance.temperature());
  if (provenance.has_voltage()) text += fmt::format(", {} V", provenance.voltage());
  text += "\n";
  if (!provenance.complete()) text += "The run is incomplete; only this part of it is used.\n";
  if (const auto& left_out = provenance.boards_left_out(); !left_out.empty()) {
    text += fmt::format("Left out: {}\n", list_some({left_out.begin(), left_out.end()}));
  }
  return text;
}

}  // namespace pufstation::report
