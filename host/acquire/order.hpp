#pragma once

#include <chrono>
#include <deque>
#include <functional>

#include "host/base/settings.hpp"
#include "host/bits/responses.hpp"

namespace pufstation::acquire {

using Clock = std::chrono::steady_clock;

// Consecutive challenges, to be measured at some of the delays.
struct Stretch {
  std::size_t first = 0;
  std::size_t count = 0;
  std::vector<std::uint32_t> delays;
};

// What one board has left to measure. Its stretches shrink as pieces are delivered.
struct Order {
  Settings settings;
  Tuning tuning;
  const BitMatrix* challenges = nullptr;
  std::deque<Stretch> stretches;
  // No piece crosses a multiple of this.
  std::size_t block_challenges = 1;

  // Every challenge at every delay of `settings`.
  static Order for_all(const Settings& settings, const Tuning& tuning, const BitMatrix& challenges);
};

// Verified readouts, delivered in order of challenge.
struct Piece {
  Stretch stretch;
  std::vector<Readouts> per_delay;
  std::uint64_t unsettled = 0;

  std::uint64_t readouts() const {
    return stretch.count * per_delay.size() * per_delay.front().rounds.size();
  }
};

using PieceSink = std::function<void(Piece&&)>;

struct Patience {
  // Silence after which requests are sent again. A simulated board behind USB gets ten times this.
  Clock::duration silence = std::chrono::seconds(2);
  // How long a board that was set aside is awaited, once no other board is at work.
  Clock::duration absence = std::chrono::seconds(30);
};

}  // namespace pufstation::acquire
