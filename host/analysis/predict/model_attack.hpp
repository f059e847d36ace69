#pragma once

#include "host/analysis/predict/held_out.hpp"
#include "host/base/progress.hpp"

namespace pufstation::predict {

struct Design {
  bool is_ring = false;  // else Arbiter chains
  std::size_t chains = 1;
};

struct ModelAttack {
  Design design;
  HeldOutError error;
};

// Trains a model of each of the first `boards` one-bit chips on nine tenths of the challenges.
// Of several candidate designs it takes the one that best predicts a part of the first chip's
// training challenges. `effort` scales the training allowed.
ModelAttack attack_with_model(const Fleet& fleet, std::span<const Design> candidates,
                              std::size_t boards, double effort, Progress& progress);

}  // namespace pufstation::predict
