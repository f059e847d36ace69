#include "host/cli/progress_display.hpp"

#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "host/report/text/jobs.hpp"

namespace pufstation::cli {

using namespace std::chrono_literals;

void ProgressDisplay::show(const api::Reply& reply) {
  for (const std::string& warning : reply.warnings()) {
    erase();
    std::cerr << "pufstation: warning: " + warning + "\n";
  }
  const std::string line = report::progress_line(reply.job());
  const Clock::duration elapsed = Clock::now() - began_;
  if (reply.has_outcome() || line.empty()) return;
  if (::isatty(STDERR_FILENO) != 0) {
    if (elapsed < 500ms) return;
    // Wrapping is off while it is drawn, or a narrow terminal would scroll.
    std::cerr << "\r\033[K\033[?7l" + line + "\033[?7h";
    is_drawn_ = true;
  } else if (elapsed >= 1500ms && Clock::now() >= next_line_) {
    std::cerr << line + "\n";
    next_line_ = Clock::now() + std::clamp<Clock::duration>(elapsed / 3, 2s, 60s);
  }
}

void ProgressDisplay::erase() {
  if (std::exchange(is_drawn_, false)) std::cerr << "\r\033[K";
}

}  // namespace pufstation::cli
