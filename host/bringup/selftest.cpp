#include "host/bringup/selftest.hpp"

#include <numeric>

#include "host/bits/challenges.hpp"
#include "proto/wire.hpp"

namespace pufstation::bringup {
namespace {

// Public, and never used to authenticate.
constexpr std::uint64_t kChallengeSeed = 0x73656C6674657374;
constexpr std::size_t kChainChallenges = 256;
constexpr std::size_t kSweepChallenges = 16;
constexpr std::uint32_t kRounds = 2;

BitMatrix random_challenges(const PufSpec& puf, std::size_t count) {
  return make_challenges({.count = count, .bits = puf.challenge_bits, .seed = kChallengeSeed});
}

BitMatrix fixed_points(const PufSpec& puf) {
  return BitMatrix::from_strings(
      {std::string(puf.challenge_bits, '0'), std::string(puf.challenge_bits, '1')});
}

Settings one_chain(const PufSpec& puf, std::uint32_t chain) {
  Settings settings{
      .puf = puf, .rounds = kRounds, .delays = {puf.default_delay}, .first_chain = chain};
  settings.puf.chains = 1;
  return settings;
}

void examine_chains(acquire::Rack& rack, const PufSpec& puf, const std::vector<Tuning>& tunings,
                    std::vector<Findings>& findings) {
  const BitMatrix challenges = random_challenges(puf, kChainChallenges);
  std::vector<acquire::Rack::Measured> chains(rack.size());
  for (std::uint32_t chain = 0; chain < puf.chains; ++chain) {
    const auto measured = rack.measure(one_chain(puf, chain), {&challenges, 1}, tunings);
    for (std::size_t board = 0; board < rack.size(); ++board) {
      std::ranges::copy(measured[board].per_delay, std::back_inserter(chains[board].per_delay));
      chains[board].unsettled += measured[board].unsettled;
    }
  }
  for (std::size_t board = 0; board < rack.size(); ++board) {
    if (rack.failed(board)) continue;
    const std::vector<Readouts>& per_chain = chains[board].per_delay;
    const bool tunable = rack.identity(board)->find(puf.fabric)->tuning_range > 0;
    std::vector<Check>& checks = findings[board].checks;
    checks.push_back(check_stuck_bits(per_chain, tunable));
    checks.push_back(check_bias(per_chain, tunable));
    if (puf.taps == 0) checks.push_back(check_noise(per_chain));
    if (puf.fabric == wire::kFabricBistableRing) {
      checks.push_back(
          check_settling(chains[board].unsettled, puf.chains * kChainChallenges * kRounds));
    }
  }
}

void examine_taps(acquire::Rack& rack, const PufSpec& puf, std::vector<Findings>& findings) {
  Settings sweep = one_chain(puf, 0);
  sweep.delays.resize(puf.taps);
  std::iota(sweep.delays.begin(), sweep.delays.end(), 1);
  const BitMatrix resting = fixed_points(puf);
  const BitMatrix challenges = random_challenges(puf, kSweepChallenges);
  const auto at_rest = rack.measure(sweep, {&resting, 1});
  const auto moving = rack.measure(sweep, {&challenges, 1});
  for (std::size_t board = 0; board < rack.size(); ++board) {
    if (rack.failed(board)) continue;
    if (puf.fabric == wire::kFabricHbn) {
      findings[board].checks.push_back(check_fixed_points(at_rest[board].per_delay));
      findings[board].checks.push_back(
          check_noise_against_delay(moving[board].per_delay, challenges));
    }
    for (const Readouts& tap : moving[board].per_delay) {
      findings[board].taps.push_back({share_of_ones(tap), share_of_noise(tap)});
    }
  }
}

}  // namespace

std::vector<Findings> soak_links(acquire::Rack& rack, const PufSpec& puf, std::uint64_t bytes,
                                 Progress& progress) {
  const std::size_t challenge_bytes = bytes_for(puf.challenge_bits);
  const BitMatrix challenges = random_challenges(puf, (bytes - 1) / challenge_bytes + 1);
  // With replies longer than requests, both directions are full and the board must hold CTS.
  Settings settings = one_chain(puf, 0);
  settings.rounds = challenge_bytes / bytes_for(puf.response_bits) + 1;
  progress.begin("readouts to soak the link", rack.size() * challenges.rows() * settings.rounds);
  std::vector orders(rack.size(), acquire::Order::for_all(settings, {}, challenges));
  rack.carry_out(orders,
                 [&](std::size_t, acquire::Piece&& piece) { progress.record(piece.readouts()); });

  std::vector<Findings> findings(rack.size());
  for (std::size_t board = 0; board < rack.size(); ++board) {
    if (!rack.failed(board))
      findings[board].checks = {check_link(rack.status(board).errors, bytes)};
  }
  return findings;
}

std::vector<Findings> examine_puf(acquire::Rack& rack, const PufSpec& puf,
                                  const std::vector<Tuning>& tunings, Progress& progress) {
  const std::size_t challenges = puf.chains * kChainChallenges + puf.taps * (kSweepChallenges + 2);
  progress.begin(puf.name + " readouts", rack.size() * challenges * kRounds);
  std::vector<Findings> findings(rack.size());
  examine_chains(rack, puf, tunings, findings);
  if (puf.taps > 0) examine_taps(rack, puf, findings);
  return findings;
}

}  // namespace pufstation::bringup
