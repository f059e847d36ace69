#include "host/base/error.hpp"
#include "sim/physics/delay/delay_pufs.hpp"
#include "sim/physics/delay/loops.hpp"

namespace pufstation::sim {
namespace {

constexpr std::uint32_t kUsualStages = 64;
constexpr std::uint32_t kUsualOscillatorBits = 16;
constexpr std::string_view kUsualLoops = "8";

PufSpec chains_called(std::string_view family, const PufOptions& options) {
  PufSpec puf{.challenge_bits = options.bits.value_or(kUsualStages),
              .response_bits = 1,
              .chains = options.xor_width.value_or(1)};
  const std::string width = puf.chains == 1 ? "" : fmt::format("{}-XOR ", puf.chains);
  puf.description = fmt::format("{}{}, {} stages", width, family, puf.challenge_bits);
  return puf;
}

}  // namespace

PufSpec specify_arbiter(const PufOptions& options) { return chains_called("Arbiter", options); }

PufSpec specify_bistable_ring(const PufOptions& options) {
  return chains_called("Bistable Ring", options);
}

PufSpec specify_feed_forward(const PufOptions& options) {
  PufSpec puf = chains_called("Feed-Forward Arbiter", options);
  const std::vector<Loops> placements =
      parse_loops(options.loops.value_or(std::string(kUsualLoops)), puf.challenge_bits);
  if (placements.size() != 1 && placements.size() != puf.chains) {
    throw BadInput("--loops has lists for {} chains but --xor is {}; give one list, or one a chain",
                   placements.size(), puf.chains);
  }
  puf.shape = format_loops(placements);
  const std::size_t loops = placements.front().size();
  puf.description += placements.size() > 1
                         ? " and each chain's own loops"
                         : fmt::format(" and {} loop{}", loops, loops == 1 ? "" : "s");
  return puf;
}

PufSpec specify_interpose(const PufOptions& options) {
  PufSpec puf = chains_called("Interpose", options);
  puf.shape = std::to_string(options.upper_xor.value_or(1));
  puf.description =
      fmt::format("({}, {})-Interpose, {} stages", puf.shape, puf.chains, puf.challenge_bits);
  return puf;
}

PufSpec specify_oscillators(const PufOptions& options) {
  const std::uint32_t bits = options.bits.value_or(kUsualOscillatorBits);
  if (bits % 2 != 0) {
    throw BadInput(
        "each half of an ro challenge selects an oscillator; give an even --bits, not {}", bits);
  }
  return {.challenge_bits = bits,
          .response_bits = 1,
          .description = fmt::format("Ring Oscillator, 2^{} oscillators", bits / 2)};
}

}  // namespace pufstation::sim
