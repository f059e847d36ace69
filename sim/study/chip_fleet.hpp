#pragma once

#include "host/base/progress.hpp"
#include "host/bits/fleet.hpp"
#include "sim/physics/chip.hpp"

namespace pufstation::sim {

// Simulated chips 0 to instances - 1, and how they are measured at one delay.
struct Population {
  Settings settings;
  ChipConditions conditions;
  std::uint64_t noise_seed = 0;
  std::size_t instances = 1;

  ChipConditions chip(std::size_t number) const;
};

// A fleet that stores nothing: each read measures the chip, and gives the same every time.
class ChipFleet final : public Fleet {
 public:
  // `progress` is consulted only to stop a long read.
  ChipFleet(Population population, BitMatrix challenges, Progress& progress);

  const FleetShape& shape() const override { return shape_; }
  BitMatrix challenges(std::size_t first, std::size_t count) const override {
    return challenges_.slice(first, count);
  }
  void read(std::size_t board, std::size_t first, std::size_t count, Counts counts,
            Readouts& readouts) const override;

 private:
  Population population_;
  BitMatrix challenges_;
  Progress& progress_;
  FleetShape shape_;
};

}  // namespace pufstation::sim
