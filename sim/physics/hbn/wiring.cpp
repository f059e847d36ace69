#include "sim/physics/hbn/wiring.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "host/base/error.hpp"
#include "host/base/random.hpp"

namespace pufstation::sim {
namespace {

using Graph = std::vector<HbnNodeInputs>;

constexpr std::uint64_t kWiringSeed = 1;

bool reads(const HbnNodeInputs& inputs, std::size_t filled, std::uint32_t node) {
  return std::find(inputs.begin(), inputs.begin() + filled, node) != inputs.begin() + filled;
}

bool is_connected(const Graph& graph) {
  std::vector<bool> seen(graph.size());
  std::vector<std::uint32_t> reached = {0};
  seen[0] = true;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const std::uint32_t input : graph[reached[next]]) {
      if (!seen[input]) reached.push_back(input);
      seen[input] = true;
    }
  }
  return reached.size() == graph.size();
}

// Pairs up three link ends a node at random. About one try in seven has no loop or double link.
std::optional<Graph> try_pairing(std::uint32_t nodes, Random& random) {
  std::vector<std::uint32_t> ends(std::size_t{3} * nodes);
  std::iota(ends.begin(), ends.end(), 0);
  random.shuffle(ends);
  Graph graph(nodes);
  std::vector<std::size_t> filled(nodes);
  for (std::size_t at = 0; at < ends.size(); at += 2) {
    const std::uint32_t one = ends[at] / 3;
    const std::uint32_t other = ends[at + 1] / 3;
    if (one == other || reads(graph[one], filled[one], other)) return std::nullopt;
    graph[one][filled[one]++] = other;
    graph[other][filled[other]++] = one;
  }
  if (!is_connected(graph)) return std::nullopt;
  return graph;
}

// Routes one input each of three nodes through a new node.
void splice_in_node(Graph& graph) {
  const auto added = static_cast<std::uint32_t>(graph.size());
  HbnNodeInputs inputs{};
  for (std::size_t reader = 0; reader < inputs.size(); ++reader) {
    auto* source = std::ranges::find_if(
        graph[reader], [&](std::uint32_t node) { return !reads(inputs, reader, node); });
    inputs[reader] = std::exchange(*source, added);
  }
  graph.push_back(inputs);
}

Graph regular_graph(std::uint32_t nodes, Random& random) {
  std::optional<Graph> graph;
  while (!graph) graph = try_pairing(nodes - nodes % 2, random);
  if (nodes % 2 != 0) splice_in_node(*graph);
  return *graph;
}

Graph self_reading_graph(std::uint32_t nodes, Random& random) {
  Graph graph(nodes);
  for (std::uint32_t node = 0; node < nodes; ++node) {
    graph[node][0] = node;
    for (std::size_t filled = 1; filled < graph[node].size();) {
      const auto input = static_cast<std::uint32_t>(random.below(nodes));
      if (!reads(graph[node], filled, input)) graph[node][filled++] = input;
    }
  }
  return graph;
}

}  // namespace

void check_hbn_size(std::uint32_t nodes) {
  if (nodes < kFewestHbnNodes || nodes > kMostHbnNodes) {
    throw BadInput("an HBN cannot have {} nodes; give --bits from {} to {}", nodes, kFewestHbnNodes,
                   kMostHbnNodes);
  }
}

std::vector<HbnNodeInputs> hbn_inputs(std::uint32_t nodes, HbnWiring wiring) {
  check_hbn_size(nodes);
  Random random(derive_seed(kWiringSeed, nodes, wiring));
  return wiring == HbnWiring::kRegular ? regular_graph(nodes, random)
                                       : self_reading_graph(nodes, random);
}

}  // namespace pufstation::sim
