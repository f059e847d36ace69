#pragma once

#include "host/bits/responses.hpp"

namespace pufstation::chips {

// A chip's responses as a few signals over the challenges: the ones in each group of positions.
class Signals {
 public:
  static constexpr std::size_t kLeastChallenges = 32;
  static constexpr std::size_t kMostChallenges = 65536;

  explicit Signals(std::size_t response_bits);

  // Keeps the first kMostChallenges.
  void append(const Responses& responses);
  const std::vector<std::vector<float>>& all() const { return signals_; }
  std::size_t length() const { return signals_.front().size(); }

 private:
  std::vector<std::vector<float>> signals_;
};

struct Spectrum {
  // In each band, the strongest line of any signal, over that signal's mean power. For independent
  // responses each line is exponential with mean 1.
  std::vector<double> bands;
  double peak = 0;
  std::size_t lines = 0;  // how many were looked at
};

Spectrum spectrum_of(const Signals& signals);

struct Period {
  std::size_t challenges = 0;
  double correlation = 0;  // of responses that far apart
};

// The shortest lag at which the signals come closest to repeating.
Period period_of(const Signals& signals);

}  // namespace pufstation::chips
