#include "sim/physics/delay/interpose.hpp"

namespace pufstation::sim {
namespace {

// The inserted sign multiplies the terms up to its own stage, whose term is then the next one's.
LinearChains with_inserted(double sign, WeightRows rows) {
  const std::size_t stages = rows.front().size() - 1;
  const std::size_t inserted = (stages - 1) / 2;
  for (std::vector<double>& row : rows) {
    for (std::size_t stage = 0; stage <= inserted; ++stage) row[stage] *= sign;
    row[inserted + 1] += row[inserted];
    row.erase(row.begin() + inserted);
  }
  return {Terms::kParities, rows, stages};
}

struct Layers {
  std::span<Slice> upper;
  std::span<Slice> given_zero;
  std::span<Slice> given_one;

  static Layers cleared(std::size_t size) {
    thread_local std::vector<Slice> memory;
    memory.assign(3 * size, 0);
    const std::span all(memory);
    return {all.first(size), all.subspan(size, size), all.last(size)};
  }

  void select_into(std::span<Slice> responses) const {
    for (std::size_t at = 0; at < responses.size(); ++at) {
      responses[at] ^= (upper[at] & given_one[at]) | (~upper[at] & given_zero[at]);
    }
  }
};

}  // namespace

Interpose::Interpose(const WeightRows& upper, const WeightRows& lower)
    : upper_(Terms::kParities, upper),
      lower_given_zero_(with_inserted(1, lower)),
      lower_given_one_(with_inserted(-1, lower)) {}

void Interpose::evaluate(const Tile& tile, const Evaluations& evaluations) const {
  const Layers layers = Layers::cleared(evaluations.responses.size());
  upper_.evaluate(tile, {evaluations.noise.of_part(0), layers.upper});
  lower_given_zero_.evaluate(tile, {evaluations.noise.of_part(1), layers.given_zero});
  lower_given_one_.evaluate(tile, {evaluations.noise.of_part(1), layers.given_one});
  layers.select_into(evaluations.responses);
}

void Interpose::evaluate_flips(const Tile& tile, std::span<Slice> responses) const {
  const Layers layers = Layers::cleared(responses.size());
  upper_.evaluate_flips(tile, layers.upper);
  lower_given_zero_.evaluate_flips(tile, layers.given_zero);
  lower_given_one_.evaluate_flips(tile, layers.given_one);
  layers.select_into(responses);
}

}  // namespace pufstation::sim
