// Remez exchange, in the Chebyshev basis.
#include "host/analysis/estimators/minimax.hpp"

#include <Eigen/LU>
#include <boost/math/tools/minima.hpp>
#include <boost/math/tools/roots.hpp>
#include <map>
#include <mutex>
#include <numbers>
#include <utility>
#include <vector>

namespace pufstation::estimators {
namespace {

using Real = long double;
using Vector = Eigen::Matrix<Real, Eigen::Dynamic, 1>;
using Matrix = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic>;

Real target(Real x) { return x > 0 ? -x * std::log(x) : 0; }
Real sign_at(Eigen::Index point) { return point % 2 == 0 ? 1 : -1; }

// Clenshaw's sum of series[k] T_k(2x - 1).
Real evaluate(const Vector& series, Real x) {
  Real next = 0;
  Real after = 0;
  for (Eigen::Index k = series.size() - 1; k > 0; --k) {
    after = std::exchange(next, series[k] + (4 * x - 2) * next - after);
  }
  return series[0] + (2 * x - 1) * next - after;
}

// The series whose error has one size, and alternating signs, at `points`.
Vector level(const Vector& points) {
  const Eigen::Index terms = points.size() - 1;
  Matrix system(points.size(), points.size());
  for (Eigen::Index row = 0; row < points.size(); ++row) {
    for (Eigen::Index k = 0; k < terms; ++k) {
      system(row, k) = evaluate(Vector::Unit(k + 1, k), points[row]);
    }
    system(row, terms) = -sign_at(row);
  }
  return system.partialPivLu().solve(points.unaryExpr(&target)).head(terms);
}

// Moves the inner points to the error's extremes. Returns how far these exceed the levelled error.
Real exchange(const Vector& series, Vector& points) {
  namespace tools = boost::math::tools;
  constexpr int kDigits = 32;  // an extreme's height is right to twice the digits of its place
  const auto error = [&](Real x) { return evaluate(series, x) - target(x); };
  Vector zeros(points.size() - 1);
  for (Eigen::Index at = 0; at < zeros.size(); ++at) {
    zeros[at] =
        tools::bisect(error, points[at], points[at + 1], tools::eps_tolerance<Real>(8)).first;
  }
  Real worst = 0;
  for (Eigen::Index at = 1; at < zeros.size(); ++at) {
    // Brent's tolerance has an absolute part, too coarse for the points that crowd near 0.
    const Real scale = points[at];
    const auto [place, depth] =
        tools::brent_find_minima([&](Real x) { return -sign_at(at) * error(x * scale); },
                                 zeros[at - 1] / scale, zeros[at] / scale, kDigits);
    points[at] = place * scale;
    worst = std::max(worst, -depth);
  }
  return worst - error(0);
}

std::vector<Real> in_powers(const Vector& series) {
  const Eigen::Index terms = series.size();
  Matrix basis = Matrix::Zero(terms, terms);  // column k holds T_k(2x - 1)
  basis(0, 0) = 1;
  for (Eigen::Index k = 1; k < terms; ++k) {
    const Real twice = k == 1 ? 1 : 2;
    basis.col(k) = -twice * basis.col(k - 1);
    basis.col(k).tail(terms - 1) += 2 * twice * basis.col(k - 1).head(terms - 1);
    if (k > 1) basis.col(k) -= basis.col(k - 2);
  }
  const Vector powers = basis * series;
  return {powers.begin(), powers.end()};
}

std::vector<Real> remez(std::uint32_t degree) {
  constexpr int kMostRounds = 12;
  Vector points(degree + 2);
  for (Eigen::Index at = 0; at < points.size(); ++at) {
    points[at] = (1 - std::cos(std::numbers::pi_v<Real> * at / (degree + 1))) / 2;
  }
  for (int round = 0; round < kMostRounds && exchange(level(points), points) > 1e-17L; ++round) {
  }
  return in_powers(level(points));
}

}  // namespace

std::span<const long double> minimax_polynomial(std::uint32_t degree) {
  static std::mutex mutex;
  static std::map<std::uint32_t, std::vector<Real>> known;
  const std::scoped_lock lock(mutex);
  std::vector<Real>& polynomial = known[degree];
  if (polynomial.empty()) polynomial = remez(degree);
  return polynomial;
}

}  // namespace pufstation::estimators
