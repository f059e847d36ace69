// CDM's arithmetic, on all quadrature nodes at once. The same to the last bit on every CPU.
#pragma once

#include <cstdint>
#include <span>

namespace pufstation::estimators {

// Two quantities at eight nodes. A row is as many of these as cover all nodes.
struct alignas(64) Cell {
  static constexpr std::size_t kNodes = 8;
  double first[kNodes];
  double second[kNodes];
};

// What depends only on the number of samples n and on the concentration a, at eight nodes.
struct alignas(64) NodeCell {
  double concentration[Cell::kNodes];
  double weight[Cell::kNodes];
  double trigamma[Cell::kNodes];        // psi'(a + 1)
  double log_rising[Cell::kNodes];      // ln Gamma(a + n) - ln Gamma(a)
  double scaled_digamma[Cell::kNodes];  // z(a + n), where z(x) = x psi(x + 1)
};

struct Summand {
  std::size_t row;  // the index of its first cell
  double times;
};

// With x = a * share + count: `row` = (ln Gamma(x), z(x)), less `baseline` unless that is null.
// A baseline is the row at count 0.
void fill_gamma_row(std::span<const NodeCell> nodes, double share, double count,
                    const Cell* baseline, Cell* row);

// With x = a * share: `row` = (share^2 psi'(x + 1), the second half of `gamma_row`).
void fill_prior_row(std::span<const NodeCell> nodes, double share, const Cell* gamma_row,
                    Cell* row);

void sum_rows(const Cell* table, std::span<const Summand> summands, std::span<Cell> result);

// The posterior mean entropy in nats, from the sum of prior rows over all symbols, and the sum of
// gamma rows, each less that at count 0, over the symbols seen.
double posterior_mean(std::span<const NodeCell> nodes, double samples, const Cell* prior,
                      const Cell* seen);

}  // namespace pufstation::estimators
