#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace pufstation::sim {

// The values are those of PufSpec::variant.
enum class HbnWiring : std::uint8_t {
  // A random connected graph in which every link runs both ways and no node reads itself.
  kRegular = 0,
  // Every node reads itself (its first input) and two random others.
  kSelf = 1,
};

inline constexpr std::uint32_t kFewestHbnNodes = 4;
inline constexpr std::uint32_t kMostHbnNodes = 8192;

// Throws BadInput outside that range.
void check_hbn_size(std::uint32_t nodes);

using HbnNodeInputs = std::array<std::uint32_t, 3>;

// The three distinct nodes whose XOR drives each node. Node i holds challenge and response bit i
// (position i + 1). The graph is part of the design: the model and the RTL share it.
//
// No undirected graph of an odd size has three links at every node, so there the last node reads
// three others and is read by three others through one-way links.
std::vector<HbnNodeInputs> hbn_inputs(std::uint32_t nodes, HbnWiring wiring);

}  // namespace pufstation::sim
