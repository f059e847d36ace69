#include "host/analysis/estimators/cdm_quadrature.hpp"

#include <numbers>
#include <utility>

namespace pufstation::estimators {
namespace {

constexpr int kFullNodes = 500;

// Boyd's rational Chebyshev rule for (0, infinity), as in the authors' program, at scale 1.
std::vector<Node> boyd_rule() {
  std::vector<Node> nodes;
  for (int index = kFullNodes; index > 0; --index) {
    const double angle = std::numbers::pi * index / (kFullNodes + 1);
    const double step = 2 * std::cos(2 * angle);
    double sine = std::sin(angle);  // of m times the angle
    double before = -sine;
    double sum = 0;
    for (int m = 1; m <= kFullNodes; m += 2) {
      sum += sine / m;
      before = std::exchange(sine, step * sine - before);
    }
    nodes.push_back({std::pow(std::tan(angle / 2), -2),
                     std::sin(angle) * std::pow(std::sin(angle / 2), -4) * sum});
  }
  return nodes;
}

std::vector<Node> full_rule(const Setup& setup) {
  static const std::vector<Node> kRule = boyd_rule();
  const double scale =
      std::max<double>(setup.samples, std::min(setup.alphabet(), 0x1p23) *
                                          std::pow(std::tan(std::numbers::pi / 501), 2));
  std::vector<Node> nodes = kRule;
  for (Node& node : nodes) node.concentration *= scale;
  return nodes;
}

// Nodes wanted per unit of log concentration. A posterior is at least 1 / sqrt(Fisher information)
// wide, and the trapezoid rule needs a little under one node per width.
double node_density(double concentration, const Setup& setup) {
  constexpr double kWidthsPerNode = 1.3;
  constexpr double kWidestGap = 0.8;
  const double ratio = setup.samples / concentration;
  const double unbounded = concentration * (std::log1p(ratio) - ratio / (1 + ratio));
  const double information = std::max(unbounded, 0.0) / (1 + unbounded / setup.alphabet());
  return std::hypot(std::sqrt(information) / kWidthsPerNode, 1 / kWidestGap);
}

// Keeps some of the nodes, and hands the weight of the others to their neighbours by interpolation.
// It so follows the full rule even at the ends, where that has not converged to the true integral.
std::vector<Node> thin(const std::vector<Node>& full, const Setup& setup) {
  constexpr std::size_t kStencil = 6;
  std::vector<double> places;
  places.reserve(full.size());
  for (const Node& node : full) places.push_back(std::log(node.concentration));

  std::vector<std::size_t> kept = {0};
  double due = 0;
  for (std::size_t at = 1; at + 1 < full.size(); ++at) {
    const double density = node_density(full[at].concentration, setup);
    due += (places[at] - places[at - 1]) * density;
    if (due + (places[at + 1] - places[at]) * density / 2 < 1) continue;
    kept.push_back(at);
    due = 0;
  }
  kept.push_back(full.size() - 1);

  std::vector<Node> nodes;
  nodes.reserve(kept.size());
  for (const std::size_t at : kept) nodes.push_back({full[at].concentration, 0});
  for (std::size_t at = 0; at < full.size(); ++at) {
    const std::size_t above = std::ranges::lower_bound(kept, at) - kept.begin();
    const std::size_t first =
        std::clamp(above, kStencil / 2, kept.size() - kStencil / 2) - kStencil / 2;
    for (std::size_t to = first; to < first + kStencil; ++to) {
      double share = nodes[to].concentration / full[at].concentration;
      for (std::size_t other = first; other < first + kStencil; ++other) {
        if (other == to) continue;
        share *= (places[at] - places[kept[other]]) / (places[kept[to]] - places[kept[other]]);
      }
      nodes[to].weight += share * full[at].weight;
    }
  }
  return nodes;
}

}  // namespace

std::vector<Node> cdm_nodes(const Setup& setup) {
  const std::vector<Node> full = full_rule(setup);
  return setup.quadrature == Quadrature::kFull ? full : thin(full, setup);
}

}  // namespace pufstation::estimators
