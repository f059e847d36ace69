#pragma once

#include <Vunits.h>

#include "host/base/random.hpp"

namespace pufstation::test {

// units.sv, just out of reset. Set inputs, settle(), read the handshakes, then clock().
class Units {
 public:
  explicit Units(std::uint64_t seed) : random(seed) {
    pins.rst_i = 1;
    settle();
    clock();
    pins.rst_i = 0;
  }

  void settle() {
    pins.clk_i = 0;
    pins.eval();
  }
  void clock() {
    pins.clk_i = 1;
    pins.eval();
  }

  // How eager one side of a handshake is in this test: never stalling, now and then, or mostly.
  double eagerness() { return std::array{1.0, 0.7, 0.1}.at(random.below(3)); }
  bool chance(double probability) { return random.uniform() < probability; }

  Vunits pins;
  Random random;
};

}  // namespace pufstation::test
