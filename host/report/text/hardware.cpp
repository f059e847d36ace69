#include "proto/hardware.pb.h"

#include <fmt/format.h>

#include "host/report/text/phrases.hpp"
#include "host/report/text/table.hpp"
#include "host/report/text/view.hpp"

namespace pufstation::report {
namespace {

std::string holdings(const api::BoardsResult::Board& board) {
  if (board.has_problem()) return "-";
  if (board.kind() == "model") return "any PUF";
  std::vector<std::string> pufs;
  for (const api::BoardsResult::Puf& puf : board.pufs()) pufs.push_back(puf.description());
  return fmt::to_string(fmt::join(pufs, "; "));
}

std::string render_boards(const api::BoardsResult& result) {
  Table table({"Board", "Kind", "Port", "Image", "Holds"});
  std::string notes;
  for (const api::BoardsResult::Board& board : result.per_board()) {
    table.add({board.serial(), fmt::format("{}{}", board.kind(), simulated_mark(board.simulated())),
               board.has_usb() ? board.usb().port() : "-", board.has_image() ? board.image() : "-",
               holdings(board)});
    if (board.has_problem()) notes += fmt::format("{}: {}\n", board.serial(), board.problem());
  }
  for (const api::BoardsResult::Other& other : result.other_devices()) {
    notes +=
        fmt::format("Left alone: {} \"{}\" on port {}. If it is a board, give --boards usb:{}\n",
                    other.usb().chip(), other.usb().product(), other.usb().port(), other.serial());
  }
  if (result.boards() > 0) return table.str() + notes;
  return "No board is attached. For simulated ones, give --boards model:4 or verilator:2.\n" +
         notes;
}

std::string render_program(const api::ProgramResult& result) {
  Table table({"Board", "Reports image", "Load"});
  for (const api::ProgramResult::Board& board : result.per_board()) {
    table.add({fmt::format("{}{}", board.serial(), simulated_mark(board.simulated())),
               board.has_image() ? board.image() : "-",
               board.confirmed() ? "confirmed" : "failed"});
  }
  return fmt::format("{}Image {} ({}) is confirmed on {} of {}{}.\n", table.str(), result.image(),
                     result.part(), result.confirmed(), counted(result.boards(), "board"),
                     result.flash() ? ", in flash" : ", until power-off");
}

std::string checks_of(const api::SelftestResult::Board& board, bool with_passes) {
  Table table({"", "", "", ""});
  for (const api::SelftestResult::Check& check : board.checks()) {
    if (!with_passes && check.verdict() == "pass") continue;
    table.add({"  " + check.verdict(), check.puf(), check.name(), check.finding()});
    if (check.has_advice()) table.add({"", "", "", "To try: " + check.advice()});
  }
  return table.str();
}

std::string delays_of(const api::SelftestResult::Board& board) {
  if (board.delays().empty()) return "";
  Table table({">Delay", ">Ones", ">Noise"});
  for (const api::SelftestResult::Delay& delay : board.delays()) {
    table.add({std::to_string(delay.delay()), figure(true, delay.ones(), 3),
               figure(true, delay.noise(), 3)});
  }
  return "\n" + table.str();
}

// One board is shown in full, several by what needs attention.
std::string render_selftest(const api::SelftestResult& result) {
  const bool in_full = result.boards() == 1;
  std::string text;
  for (const api::SelftestResult::Board& board : result.per_board()) {
    text +=
        fmt::format("{}{}: {}\n{}{}", board.serial(), simulated_mark(board.simulated()),
                    board.verdict(), checks_of(board, in_full), in_full ? delays_of(board) : "");
  }
  return text;
}

std::string render_calibrate(const api::CalibrateResult& result) {
  Table table({"Board", ">Chain", ">Steps", ">Ones before", ">Ones after", ""});
  for (const api::CalibrateResult::Board& board : result.per_board()) {
    if (board.has_problem()) table.add({board.serial(), "-", "-", "-", "-", "failed"});
    for (const api::CalibrateResult::Chain& chain : board.chains()) {
      table.add({board.serial(), std::to_string(chain.chain()), std::to_string(chain.steps()),
                 figure(true, chain.ones_before(), 3), figure(true, chain.ones_after(), 3),
                 chain.balanced() ? "" : "out of reach"});
    }
  }
  return fmt::format("{}Stored for image {}{}; later Arbiter runs in this database use it.\n",
                     table.str(), result.image(), simulated_mark(result.simulated()));
}

const TextView kBoards(render_boards);
const TextView kProgram(render_program);
const TextView kSelftest(render_selftest);
const TextView kCalibrate(render_calibrate);

}  // namespace
}  // namespace pufstation::report
