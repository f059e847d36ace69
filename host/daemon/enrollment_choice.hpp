#pragma once

#include "host/daemon/call.hpp"
#include "host/enroll/workbench.hpp"
#include "proto/common.pb.h"

// What the enrollment commands share.
namespace pufstation::daemon {

enroll::Workbench open_workbench(const api::BoardChoice& boards, Call& call);

// The COUNT of "random:COUNT"; 0 if the flag was not given. Throws BadInput.
std::size_t choose_pair_count(bool is_given, std::string_view text);

template <class Board>
void copy_finding(const enroll::Finding& finding, Board& board) {
  board.set_serial(finding.serial);
  if (finding.simulated) board.set_simulated(*finding.simulated);
  board.set_verdict(finding.verdict);
  board.set_reason(finding.reason);
}

// Counts the boards, and marks the result as simulated if any of them is.
template <class Result>
void sum_up_boards(Result& result) {
  result.set_boards(result.per_board_size());
  for (const auto& board : result.per_board()) {
    if (board.has_simulated()) result.set_simulated(result.simulated() || board.simulated());
  }
}

// Fails the call, if any board did, with their serials and the reason of the first.
void fail_for(const std::vector<const enroll::Finding*>& failed, std::size_t boards,
              std::string_view done, Call& call);

}  // namespace pufstation::daemon
