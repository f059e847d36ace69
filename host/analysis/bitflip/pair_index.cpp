#include "host/analysis/bitflip/pair_index.hpp"

#include <tbb/parallel_for.h>

namespace pufstation::bitflip {
namespace {

std::size_t group_of(const ChallengeWords& challenges, std::size_t row) {
  return challenges.hash(row) % kGroups;
}

// Challenges that pairs link up, such as a flip set. Each cluster is named by its lowest
// challenge, so that the groups do not depend on the order of the run.
class Clusters {
 public:
  Clusters(const ChallengeWords& challenges, const Neighbours& neighbours)
      : challenges_(challenges), lowest_(all_rows(challenges.rows())), sizes_(challenges.rows()) {
    for (const std::vector<Pair>& list : neighbours.lists) {
      for (const Pair pair : list) join(find(pair.first), find(pair.second));
    }
    for (std::uint32_t row = 0; row < lowest_.size(); ++row) ++sizes_[lowest_[row] = find(row)];
  }

  // A cluster far larger than a flip set, such as a whole counter, is dealt out piecemeal.
  std::size_t group(Pair pair) const {
    const std::uint32_t lowest = lowest_[pair.first];
    if (sizes_[lowest] <= 4 * (challenges_.bits() + 1)) return group_of(challenges_, lowest);
    return (challenges_.hash(pair.first) + challenges_.hash(pair.second)) % kGroups;
  }

 private:
  std::uint32_t find(std::uint32_t row) {
    while (lowest_[row] != row) row = lowest_[row] = lowest_[lowest_[row]];
    return row;
  }

  void join(std::uint32_t one, std::uint32_t other) {
    if (challenges_.precedes(other, one)) std::swap(one, other);
    lowest_[other] = one;
  }

  const ChallengeWords& challenges_;
  std::vector<std::uint32_t> lowest_;
  std::vector<std::uint32_t> sizes_;
};

PairTable sort_into_cells(const ChallengeWords& challenges, Neighbours neighbours) {
  const Clusters clusters(challenges, neighbours);
  std::vector<std::vector<std::uint32_t>> cells(neighbours.lists.size());
  tbb::parallel_for(std::size_t{0}, cells.size(), [&](std::size_t list) {
    cells[list].reserve(neighbours.lists[list].size());
    for (const Pair pair : neighbours.lists[list]) {
      cells[list].push_back(
          cell_of(challenges.first_difference(pair.first, pair.second), clusters.group(pair)));
    }
  });

  FlipCounts sizes(challenges.bits());
  for (const std::vector<std::uint32_t>& list : cells) {
    for (const std::uint32_t cell : list) ++sizes.cells[cell];
  }
  PairTable table;
  for (const std::uint64_t size : sizes.cells) table.cells.emplace_back().reserve(size);
  for (std::size_t list = 0; list < cells.size(); ++list) {
    const std::vector<Pair> pairs = std::move(neighbours.lists[list]);
    for (std::size_t at = 0; at < pairs.size(); ++at) {
      table.cells[cells[list][at]].push_back(pairs[at]);
    }
  }
  return table;
}

// Whether the rows from `base` on are a base, its single flips, and its flips of `flipped` bits.
bool is_multiple_set(const ChallengeWords& challenges, std::size_t base, std::size_t flipped) {
  for (std::size_t position = 0; position < challenges.bits(); ++position) {
    const std::size_t single = base + 1 + position;
    const std::size_t multiple = single + challenges.bits();
    if (challenges.distance(base, single) != 1 || challenges.distance(base, multiple) != flipped ||
        holds(challenges.row(base), position) == holds(challenges.row(multiple), position)) {
      return false;
    }
  }
  return true;
}

void index_multiple_flips(const ChallengeWords& challenges, PairIndex& index) {
  const std::size_t bits = challenges.bits();
  const std::size_t set_rows = 2 * bits + 1;
  if (challenges.rows() < set_rows) return;
  const std::size_t flipped = challenges.distance(0, bits + 1);
  if (flipped < 2 || !is_multiple_set(challenges, 0, flipped)) return;
  PairTable table{std::vector<std::vector<Pair>>(bits * kGroups)};
  for (std::uint32_t base = 0; base + set_rows <= challenges.rows(); base += set_rows) {
    if (!is_multiple_set(challenges, base, flipped)) return;
    const std::size_t group = group_of(challenges, base);
    for (std::size_t position = 0; position < bits; ++position) {
      table.cells[cell_of(position, group)].push_back(
          {base, static_cast<std::uint32_t>(base + 1 + bits + position)});
    }
  }
  index.flipped_bits = flipped;
  index.multiple = std::move(table);
}

}  // namespace

FlipCounts PairTable::sizes() const {
  FlipCounts sizes;
  for (const std::vector<Pair>& cell : cells) sizes.cells.push_back(cell.size());
  return sizes;
}

PairIndex index_pairs(const ChallengeWords& challenges, Progress& progress) {
  Neighbours neighbours = find_neighbours(challenges, progress);
  PairIndex index{.repeated_challenges = neighbours.repeated_challenges};
  index.single = sort_into_cells(challenges, std::move(neighbours));
  index_multiple_flips(challenges, index);
  return index;
}

std::vector<BitMatrix> group_bases(const BitMatrix& bases) {
  // The lowest challenge of a flip set is its base with the first 1 cleared.
  BitMatrix lowest = bases;
  for (std::size_t row = 0; row < bases.rows(); ++row) {
    std::size_t position = 0;
    while (position + 1 < bases.width() && !bases.bit(row, position)) ++position;
    set_bit(lowest.row(row), position, false);
  }
  const ChallengeWords words(lowest);
  std::vector<BitMatrix> groups(kGroups, BitMatrix(0, bases.width()));
  for (std::size_t row = 0; row < bases.rows(); ++row) {
    groups[group_of(words, row)].append(bases.row(row));
  }
  return groups;
}

}  // namespace pufstation::bitflip
