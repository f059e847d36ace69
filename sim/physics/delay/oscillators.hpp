#pragma once

#include "sim/physics/delay/model.hpp"

namespace pufstation::sim {

// A Ring Oscillator PUF: each half of the challenge selects an oscillator, and the response is 1
// if the first one's period is no longer than the second one's.
class Oscillators final : public DelayModel {
 public:
  // `drift` is how far temperature has moved each period, as a share of their spread.
  Oscillators(std::size_t bits, std::uint64_t seed, double drift);

  Terms terms() const override { return Terms::kNone; }
  void evaluate(const Tile& tile, const Evaluations& evaluations) const override;

 private:
  // A period is drawn from its oscillator's number, since long challenges select from too many
  // to list. Short ones look it up.
  float draw_period(std::uint64_t oscillator) const;
  float period(std::uint64_t oscillator) const {
    return periods_.empty() ? draw_period(oscillator) : periods_[oscillator];
  }

  std::uint64_t seed_;
  float drift_;
  std::vector<float> periods_;
};

}  // namespace pufstation::sim
