// Prints the seconds of board time for: PUF CHALLENGES VOTES LATENCY_MS. See bench_gateware.py.
#include "tests/verilator/board_time.hpp"

int main(int count, char** arguments) try {
  using namespace pufstation;
  if (count != 5) throw BadInput("usage: board_time_bench PUF CHALLENGES VOTES LATENCY_MS");
  Settings settings{.puf = sim::specify_puf(arguments[1], {})};
  settings.votes = std::stoul(arguments[3]);
  settings.delays = {settings.puf.default_delay};
  const double latency_seconds = std::stod(arguments[4]) / 1000;
  fmt::print("{}\n", test::board_seconds(settings, std::stoul(arguments[2]), latency_seconds));
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
