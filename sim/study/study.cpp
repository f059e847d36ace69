#include "sim/study/study.hpp"

#include <cmath>

#include "proto/wire.hpp"
#include "sim/physics/delay/loops.hpp"
#include "sim/physics/delay/silicon.hpp"
#include "sim/study/flip_counting.hpp"

namespace pufstation::sim {
namespace {

using bitflip::kBoardsAtOnce;

BitMatrix bases_of(ChallengePlan plan, Progress& progress) {
  plan.kind = ChallengePlan::Kind::kRandom;
  return make_challenges(plan, progress);
}

BitMatrix rows_where(const BitMatrix& rows, const std::vector<bool>& marks, bool wanted) {
  BitMatrix chosen(0, rows.width());
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    if (marks[row] == wanted) chosen.append(rows.row(row));
  }
  return chosen;
}

// Noise-free chains give all of a base's flips for the price of about two evaluations. Only flip
// sets that touch, and so hold further pairs, are written out and searched as a stored run is.
bitflip::Analysis study_chains(const Population& population, const ChallengePlan& plan,
                               Progress& progress) {
  const BitMatrix bases = bases_of(plan, progress);
  const std::vector<bool> crowded = bitflip::find_crowded(bases, progress);
  const GroupedBases lone = bitflip::group_bases(rows_where(bases, crowded, false));
  const ChipFleet fleet(population, flip_sets(rows_where(bases, crowded, true), plan), progress);
  const bitflip::PairIndex index = index_pairs(bitflip::ChallengeWords(fleet), progress);

  const DrawModel draw = [&](std::size_t number) {
    return draw_chains(population.settings.puf, population.chip(number));
  };
  bitflip::Scorer scorer(count_pairs(lone) += index.single.sizes());
  progress.begin("challenges evaluated", population.instances * plan.total());
  for (std::size_t first = 0; first < population.instances; first += kBoardsAtOnce) {
    const std::size_t count = std::min(kBoardsAtOnce, population.instances - first);
    auto flips = count_flips(draw, first, count, lone, plan.bits + 1, progress);
    if (fleet.shape().challenges != 0) {
      const auto tallies = tally_boards(fleet, index, first, count, progress);
      for (std::size_t at = 0; at < count; ++at) flips[at] += tallies[at].single;
    }
    for (const bitflip::FlipCounts& counts : flips) scorer.add(counts);
  }
  return {.repeated_challenges = index.repeated_challenges, .scores = scorer.scores()};
}

}  // namespace

std::optional<bitflip::NoiseModel> noise_model_of(const PufSpec& puf) {
  using Kind = bitflip::NoiseModel::Kind;
  if (puf.fabric == wire::kFabricBistableRing && puf.chains == 1) {
    return bitflip::NoiseModel{Kind::kOneTermThreshold};
  }
  // An inner arbiter adds about as much instability as a further chain would; a loop, half that.
  if (puf.fabric == wire::kFabricFeedForward) {
    const std::size_t loops = parse_loops(puf.shape, puf.challenge_bits).front().size();
    return bitflip::NoiseModel{Kind::kThreshold, puf.chains * (1 + loops / 2)};
  }
  if (puf.fabric == wire::kFabricInterpose) {
    return bitflip::NoiseModel{Kind::kThreshold, puf.chains + std::stoul(puf.shape)};
  }
  if (has_chains(puf) || puf.fabric == wire::kFabricRingOscillator) {
    return bitflip::NoiseModel{Kind::kThreshold, puf.chains};
  }
  return std::nullopt;
}

bitflip::Analysis study(const Population& population, const ChallengePlan& plan,
                        Progress& progress) {
  const Settings& settings = population.settings;
  if (has_chains(settings.puf) && population.conditions.noise == 0 && plan.flipped_bits == 1) {
    return study_chains(population, plan, progress);
  }
  const ChipFleet fleet(population, make_challenges(plan, progress), progress);
  const bitflip::PairIndex index = index_pairs(bitflip::ChallengeWords(fleet), progress);
  return analyze(fleet, index, noise_model_of(settings.puf), progress);
}

bitflip::Figure sample_noise_sensitivity(Population population, ChallengePlan plan, double epsilon,
                                         Progress& progress) {
  constexpr std::size_t kMostBases = 10'000;
  plan.count = std::min(plan.count, kMostBases);
  BitMatrix challenges = bases_of(plan, progress);
  Random random(derive_seed(plan.seed, seed_from_text("noise sensitivity")));
  // Only perturbations that flip something are drawn, as the others are known to change nothing.
  const double any_flip = -std::expm1(static_cast<double>(plan.bits) * std::log1p(-epsilon));
  const auto unflipped_bits = [&](double share = 1) {
    return std::log1p(-share * random.uniform()) / std::log1p(-epsilon);
  };
  // To the scorer, this is a PUF with a single position to flip.
  bitflip::PairIndex index{.single = {decltype(index.single.cells)(bitflip::kGroups)}};
  for (std::uint32_t base = 0; base < plan.count; ++base) {
    Bytes perturbed(challenges.row(base).begin(), challenges.row(base).end());
    for (double bit = unflipped_bits(any_flip); bit < double(plan.bits);
         bit = std::floor(bit) + 1 + unflipped_bits()) {
      flip_bit(perturbed, static_cast<std::size_t>(bit));
    }
    index.single.cells[base % bitflip::kGroups].push_back(
        {base, static_cast<std::uint32_t>(challenges.rows())});
    challenges.append(perturbed);
  }
  population.conditions.noise = 0;
  population.settings.votes = population.settings.rounds = 1;
  const ChipFleet fleet(population, std::move(challenges), progress);
  return rescaled(analyze(fleet, index, std::nullopt, progress).scores.flip_probability, 0,
                  any_flip);
}

}  // namespace pufstation::sim
