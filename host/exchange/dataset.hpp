#pragma once

#include <functional>
#include <optional>

#include "host/bits/responses.hpp"

namespace pufstation::exchange {

struct BoardLabel {
  std::string serial;
  std::optional<bool> simulated;  // unset: of unknown origin

  bool operator==(const BoardLabel&) const = default;
};

// How a file was read, in words for the user.
struct Reading {
  std::string format;
  std::string challenges;
  std::string responses;

  auto operator<=>(const Reading&) const = default;
};

// A run on its way in: every board has every round of every challenge at every delay.
struct Dataset {
  using Sink = std::function<void(std::size_t board, std::size_t delay_index, const Readouts&)>;

  std::vector<BoardLabel> boards;
  std::vector<std::uint32_t> delays = {0};  // ascending
  std::size_t rounds = 1;
  std::size_t response_bits = 0;
  BitMatrix challenges;  // of width 0 if the data came without them
  std::vector<Reading> readings;
  std::uint64_t readouts_dropped = 0;     // by --trim
  std::uint64_t repeated_challenges = 0;  // listed again within a round
  // Hands over each board's readouts at each delay. Call it once. It may still throw BadInput,
  // since a large archive is checked as it is read.
  std::function<void(const Sink&)> deliver;
};

}  // namespace pufstation::exchange
