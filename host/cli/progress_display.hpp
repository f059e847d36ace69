#pragma once

#include <chrono>

#include "proto/station.pb.h"

namespace pufstation::cli {

// A job's progress and warnings on standard error. A terminal gets one line that is redrawn; a log
// gets a line every two seconds at first, then ever fewer. A quick job shows no progress.
class ProgressDisplay {
 public:
  ProgressDisplay() = default;
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay() { erase(); }

  void show(const api::Reply& reply);

 private:
  using Clock = std::chrono::steady_clock;

  void erase();

  Clock::time_point began_ = Clock::now();
  Clock::time_point next_line_ = began_;
  bool is_drawn_ = false;
};

}  // namespace pufstation::cli
