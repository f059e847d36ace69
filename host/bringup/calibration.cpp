#include "host/bringup/calibration.hpp"

#include <bit>
#include <cmath>

#include "host/bits/challenges.hpp"

namespace pufstation::bringup {
namespace {

// Public, and never used to authenticate.
constexpr std::uint64_t kSearchSeed = 0x736561726368;
constexpr std::uint64_t kCheckSeed = 0x636865636B;
constexpr double kTolerance = 0.1;

// Flipping the last stage negates the whole delay difference but for its constant part. So a
// balanced chain answers such a pair with one 1 and one 0, and sampling adds almost no error.
BitMatrix mirrored_pairs(std::size_t bits, std::uint64_t seed) {
  BitMatrix challenges =
      make_challenges({.count = kCalibrationChallenges, .bits = bits, .seed = seed});
  for (std::size_t row = 1; row < challenges.rows(); row += 2) {
    copy_bytes(challenges.row(row - 1), challenges.row(row));
    flip_bit(challenges.row(row), bits - 1);
  }
  return challenges;
}

// Bisection: more steps give fewer ones. It keeps the best that it saw, since real steps are
// uneven.
class Search {
 public:
  explicit Search(int range) : low_(-range), high_(range) {}

  static unsigned probes(int range) { return std::bit_width(2U * range + 1); }
  int next() const { return low_ <= high_ ? low_ + (high_ - low_) / 2 : best_; }
  int best() const { return best_; }

  void observe(double ones) {
    if (low_ > high_) return;
    const int steps = next();
    // On a tie the later wins: while every response is the same, it is the nearer.
    if (std::abs(ones - 0.5) <= least_bias_) {
      least_bias_ = std::abs(ones - 0.5);
      best_ = steps;
    }
    ones > 0.5 ? low_ = steps + 1 : high_ = steps - 1;
  }

 private:
  int low_;
  int high_;
  int best_ = 0;
  double least_bias_ = 1;
};

// Each board's share of ones on one chain, with the steps that `steps_of(board)` gives.
template <class StepsOf>
std::vector<double> measure_ones(acquire::Rack& rack, const Settings& settings,
                                 const BitMatrix& challenges, StepsOf steps_of) {
  std::vector<Tuning> tunings(rack.size(), Tuning(settings.first_chain + 1));
  for (std::size_t board = 0; board < rack.size(); ++board) tunings[board].back() = steps_of(board);
  std::vector<double> shares;
  for (const auto& measured : rack.measure(settings, {&challenges, 1}, tunings)) {
    const std::uint64_t ones =
        measured.per_delay.empty() ? 0 : count_ones(measured.per_delay[0].rounds[0].bytes());
    shares.push_back(static_cast<double>(ones) / static_cast<double>(challenges.rows()));
  }
  return shares;
}

std::vector<Search> search_steps(acquire::Rack& rack, const Settings& settings, int range) {
  const BitMatrix challenges = mirrored_pairs(settings.puf.challenge_bits, kSearchSeed);
  std::vector<Search> searches(rack.size(), Search(range));
  for (unsigned probe = 0; probe < Search::probes(range); ++probe) {
    const std::vector<double> ones = measure_ones(
        rack, settings, challenges, [&](std::size_t board) { return searches[board].next(); });
    for (std::size_t board = 0; board < rack.size(); ++board) searches[board].observe(ones[board]);
  }
  return searches;
}

}  // namespace

bool ChainCalibration::balanced() const { return std::abs(ones_after - 0.5) <= kTolerance; }

std::vector<std::vector<ChainCalibration>> calibrate(acquire::Rack& rack, const PufSpec& arbiter,
                                                     std::uint32_t chains, int range,
                                                     Progress& progress) {
  progress.begin("readouts",
                 rack.size() * chains * (Search::probes(range) + 2) * kCalibrationChallenges);
  const BitMatrix fresh = mirrored_pairs(arbiter.challenge_bits, kCheckSeed);
  std::vector<std::vector<ChainCalibration>> result(rack.size());
  Settings settings{.puf = arbiter};
  settings.puf.chains = 1;
  for (; settings.first_chain < chains; ++settings.first_chain) {
    const std::vector<Search> searches = search_steps(rack, settings, range);
    const auto found = [&](std::size_t board) {
      return static_cast<std::int8_t>(searches[board].best());
    };
    const std::vector<double> before = measure_ones(rack, settings, fresh, [](auto) { return 0; });
    const std::vector<double> after = measure_ones(rack, settings, fresh, found);
    for (std::size_t board = 0; board < rack.size(); ++board) {
      result[board].push_back({found(board), before[board], after[board]});
    }
  }
  return result;
}

}  // namespace pufstation::bringup
