// The netlist that is synthesised and the physics must be one design.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <fstream>

#include "sim/physics/hbn/wiring.hpp"

namespace pufstation::sim {
namespace {

constexpr const char* kPackage = "rtl/fabrics/hbn_wiring_pkg.sv";

std::string table(std::string_view name, HbnWiring wiring) {
  constexpr std::size_t kNodes = 256;
  constexpr std::size_t kNodesALine = 8;
  const std::vector<HbnNodeInputs> graph = hbn_inputs(kNodes, wiring);
  std::string text = fmt::format("  localparam logic [24*{}-1:0] {} = {{", kNodes, name);
  for (std::size_t node = 0; node < kNodes; ++node) {
    if (node > 0) text += ',';
    text += node % kNodesALine == 0 ? "\n    " : " ";
    text += fmt::format("24'h{:02x}", fmt::join(graph[node], ""));
  }
  return text + "\n  };\n\n";
}

TEST(HbnWiring, IsTheSameInTheRtlAsInThePhysics) {
  const std::string wanted =
      "// The three nodes that each HBN node reads, a byte each, node 0 first.\n"
      "// Written by tests/rtl/hbn_wiring_test.cpp from sim/physics/hbn/wiring.cpp.\n"
      "package hbn_wiring_pkg;\n\n" +
      table("Regular", HbnWiring::kRegular) + table("Self", HbnWiring::kSelf) + "endpackage\n";
  std::ifstream file(kPackage);
  if (std::string(std::istreambuf_iterator<char>(file), {}) == wanted) return;
  const std::string fresh = testing::TempDir() + "hbn_wiring_pkg.sv";
  std::ofstream(fresh) << wanted;
  FAIL() << "the wiring has changed; if that is meant, copy " << fresh << " to " << kPackage;
}

}  // namespace
}  // namespace pufstation::sim
