#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace pufstation::bitflip {

// Pairs are dealt into groups, those that share a challenge together. The groups are then
// independent samples, and their spread gives the sampling intervals.
inline constexpr std::size_t kGroups = 16;

constexpr std::size_t cell_of(std::size_t position, std::size_t group) {
  return position * kGroups + group;
}

// A count of pairs, or of changed response bits, for each position (from 0) and group.
struct FlipCounts {
  FlipCounts() = default;
  explicit FlipCounts(std::size_t positions) : cells(positions * kGroups) {}

  std::size_t positions() const { return cells.size() / kGroups; }
  std::span<const std::uint64_t> groups(std::size_t position) const {
    return std::span(cells).subspan(cell_of(position, 0), kGroups);
  }
  std::uint64_t total(std::size_t position) const {
    return std::reduce(groups(position).begin(), groups(position).end());
  }
  std::uint64_t total() const { return std::reduce(cells.begin(), cells.end()); }

  FlipCounts& operator+=(const FlipCounts& more) {
    for (std::size_t cell = 0; cell < more.cells.size(); ++cell) cells[cell] += more.cells[cell];
    return *this;
  }
  bool operator==(const FlipCounts&) const = default;

  std::vector<std::uint64_t> cells;
};

}  // namespace pufstation::bitflip
