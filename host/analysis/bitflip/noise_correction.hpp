#pragma once

#include "host/analysis/bitflip/tally.hpp"

namespace pufstation::bitflip {

// How measurement noise turns into errors. The same error rate shifts S_j very differently in
// each case, and a correction for the wrong one can be worse than none.
struct NoiseModel {
  enum class Kind {
    // Every response is as likely to be wrong as any other.
    kIndependent,
    // The response is the XOR of the signs of noisy sums, so the errors sit on the challenges
    // that are nearly balanced. A flip changes many terms of a sum, as in an Arbiter chain...
    kThreshold,
    // ...or a single term, as in a ring.
    kOneTermThreshold,
  };

  Kind kind = Kind::kIndependent;
  std::size_t chains = 1;
};

// For a PUF of unknown make, from two rounds: threshold noise if neighbouring challenges are
// unstable together more often than unrelated ones.
NoiseModel infer_noise_model(const Fleet& fleet, const PairTable& pairs);

// Maps one board's S_j, measured on the majority of its rounds, to the noise-free value.
class NoiseCorrection {
 public:
  NoiseCorrection(NoiseModel model, const Tally& board, std::size_t rounds);

  double operator()(double flip_probability) const;

 private:
  double chain_flip_probability(double measured) const;

  NoiseModel model_;
  // The share of response bits that are in play. Where some are stuck, threshold noise pushes S_j
  // not towards 1/2 but towards the distance between unrelated responses.
  double in_play_;
  // How often noise alone would make two reference responses differ, for one chain.
  double floor_;
};

}  // namespace pufstation::bitflip
