#include "host/enroll/screening.hpp"

#include <fmt/core.h>

#include <cmath>

#include "host/enroll/survey.hpp"

namespace pufstation::enroll {
namespace {

std::size_t count_stuck_bits(const Responses& responses) {
  const BitMatrix rows = responses.to_matrix();
  Bytes moved(rows.row_bytes());
  for (std::size_t row = 1; row < rows.rows(); ++row) {
    for (std::size_t at = 0; at < moved.size(); ++at)
      moved[at] |= rows.row(row)[at] ^ rows.row(0)[at];
  }
  return rows.width() - count_ones(moved);
}

}  // namespace

Screening screen(const Readouts& readouts) {
  const Responses& reference = readouts.rounds.at(0);
  const std::uint64_t bits = reference.count() * reference.width();
  const DistanceMoments error = distance_moments(reference, readouts.rounds.at(1));
  const double independent = error.mean * (1 - error.mean) / static_cast<double>(reference.width());
  return {.figures = {.measured_bits = bits,
                      .ones = static_cast<double>(count_ones(reference.bytes())) / bits,
                      .voted_error = error.mean,
                      .error_clustering = independent > 0 ? error.variance / independent : 1},
          .stuck_bits = count_stuck_bits(reference)};
}

std::optional<Defect> first_defect(const Screening& screening, const Limits& limits) {
  const store::ChipFigures& figures = screening.figures;
  std::optional<Defect> defect;
  const auto add = [&](const char* kind, const std::string& reason) {
    defect = defect ? Defect{defect->kind, defect->reason + "; " + reason} : Defect{kind, reason};
  };
  if (screening.stuck_bits > limits.max_stuck_bits) {
    add("stuck bits", fmt::format("{} of its response bits never changed (--max-stuck-bits is {})",
                                  screening.stuck_bits, limits.max_stuck_bits));
  }
  if (std::abs(figures.ones - 0.5) > limits.max_bias) {
    add("biased", fmt::format("its share of ones is {:.4f} (--max-bias allows 0.5 +- {})",
                              figures.ones, limits.max_bias));
  }
  if (figures.voted_error > limits.max_voted_error) {
    add("noisy", fmt::format("its voted error is {:.4f} (--max-voted-error is {})",
                             figures.voted_error, limits.max_voted_error));
  }
  return defect;
}

}  // namespace pufstation::enroll
