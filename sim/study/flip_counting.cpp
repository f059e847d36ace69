#include "sim/study/flip_counting.hpp"

#include <tbb/parallel_for.h>

#include <bit>

namespace pufstation::sim {
namespace {

using bitflip::cell_of;
using bitflip::FlipCounts;
using bitflip::kGroups;
using Models = std::span<const std::unique_ptr<ChainModel>>;

// Enough to make the loading of a tile cheap beside its use.
constexpr std::size_t kModelsPerTask = 32;

// By model, then position.
std::vector<std::uint32_t> count_group(Models models, const BitMatrix& bases, std::size_t cost,
                                       Progress& progress) {
  const std::size_t bits = bases.width();
  std::vector<std::uint32_t> counts(models.size() * bits);
  std::vector<Slice> responses(bits + 1);
  thread_local Tile tile;
  for (std::size_t first = 0; first < bases.rows(); first += kSliceLanes) {
    const std::size_t lanes = std::min(kSliceLanes, bases.rows() - first);
    tile.load(bases.bytes(first, lanes), bits, models[0]->terms());
    const Slice occupied = tile.occupied();
    std::uint32_t* count = counts.data();
    for (const std::unique_ptr<ChainModel>& model : models) {
      std::ranges::fill(responses, 0);
      model->evaluate_flips(tile, responses);
      const Slice unflipped = responses[0];
      for (const Slice flipped : std::span(responses).subspan(1)) {
        *count++ += std::popcount((flipped ^ unflipped) & occupied);
      }
    }
    progress.advance(cost * lanes * models.size());
  }
  return counts;
}

}  // namespace

FlipCounts count_pairs(const GroupedBases& bases) {
  FlipCounts pairs(bases[0].width());
  for (std::size_t cell = 0; cell < pairs.cells.size(); ++cell) {
    pairs.cells[cell] = bases[cell % kGroups].rows();
  }
  return pairs;
}

std::vector<FlipCounts> count_flips(const DrawModel& draw, std::size_t first, std::size_t count,
                                    const GroupedBases& bases, std::size_t cost,
                                    Progress& progress) {
  const std::size_t bits = bases[0].width();
  std::vector<FlipCounts> flips(count, FlipCounts(bits));
  tbb::parallel_for(std::size_t{0}, count, kModelsPerTask, [&](std::size_t start) {
    std::vector<std::unique_ptr<ChainModel>> models(std::min(kModelsPerTask, count - start));
    for (std::size_t at = 0; at < models.size(); ++at) models[at] = draw(first + start + at);
    tbb::parallel_for(std::size_t{0}, kGroups, [&](std::size_t group) {
      const std::vector<std::uint32_t> counts = count_group(models, bases[group], cost, progress);
      for (std::size_t at = 0; at < counts.size(); ++at) {
        flips[start + at / bits].cells[cell_of(at % bits, group)] = counts[at];
      }
    });
  });
  return flips;
}

}  // namespace pufstation::sim
