#pragma once

#include "host/analysis/bitflip/noise_correction.hpp"
#include "host/analysis/bitflip/scorer.hpp"
#include "host/analysis/bitflip/tally.hpp"

namespace pufstation::bitflip {

struct Corrected {
  NoiseModel model;
  double round_distance = 0;
  Scores scores;
};

// Position j and flipped_bits - 1 random others, flipped at once.
struct MultipleFlips {
  std::size_t flipped_bits = 0;
  Scores scores;
};

// One bit of a multi-bit response, over the boards.
struct OutputBitScore {
  double flip_probability = 0;
  double mean_i2o1 = 0;
};

struct Analysis {
  std::size_t repeated_challenges = 0;
  Scores scores;
  std::optional<Corrected> corrected;
  std::optional<MultipleFlips> multiple;
  std::vector<OutputBitScore> output_bits;
  Figure output_bit_i2o1;  // their mean
};

// Corrects for noise if there are two rounds or more; by `noise` if that is known.
Analysis analyze(const Fleet& fleet, const PairIndex& index, std::optional<NoiseModel> noise,
                 Progress& progress);

struct NoiseSensitivity {
  Figure figure;
  double unmeasured = 0;
};

// The chance that a response bit changes when each challenge bit flips with chance `epsilon`.
// Numbers of flips that were not measured are estimated, and the interval allows them any effect.
NoiseSensitivity noise_sensitivity(const Analysis& analysis, double epsilon);

}  // namespace pufstation::bitflip
