#include "host/bits/challenges.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "host/base/error.hpp"
#include "host/base/random.hpp"
#include "host/base/text.hpp"
#include "host/bits/random_challenges.hpp"

namespace pufstation {
namespace {

using Kind = ChallengePlan::Kind;

void check(const ChallengePlan& plan) {
  if (plan.total() > kMostChallenges || plan.total() * bytes_for(plan.bits) > kMostChallengeBytes) {
    throw BadInput("{} challenges of {} bits exceed a run's limit of {} or {} GiB; take fewer",
                   plan.total(), plan.bits, kMostChallenges, kMostChallengeBytes >> 30);
  }
  if (plan.gray_restart != 0 && plan.kind != Kind::kGray) {
    throw BadInput("--gray-restart applies to gray:COUNT challenges only; leave it out");
  }
  if (plan.kind != Kind::kGray && plan.kind != Kind::kCounter) return;
  if (plan.min_distance != 0) {
    throw BadInput("--min-distance applies to random challenges only; leave it out");
  }
  const std::size_t counted =
      plan.gray_restart == 0 ? plan.count : std::min(plan.count, plan.gray_restart);
  if (std::bit_width(counted - 1) > plan.bits) {
    throw BadInput("{} bits count only to {}; take fewer challenges or more --bits", plan.bits,
                   std::size_t{1} << plan.bits);
  }
}

std::vector<std::size_t> all_positions(std::size_t bits) {
  std::vector<std::size_t> positions(bits);
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

BitMatrix gray_challenges(const ChallengePlan& plan) {
  Random random(plan.seed);
  BitMatrix challenges(plan.count, plan.bits);
  std::vector<std::size_t> positions = all_positions(plan.bits);
  for (std::size_t index = 0; index < plan.count; ++index) {
    const std::size_t step = plan.gray_restart == 0 ? index : index % plan.gray_restart;
    const std::span<std::uint8_t> row = challenges.row(index);
    if (step == 0) {
      random.fill(row);
      clear_padding(row, plan.bits);
      random.shuffle(positions);
    } else {
      copy_bytes(challenges.row(index - 1), row);
      flip_bit(row, positions[std::countr_zero(step)]);
    }
  }
  return challenges;
}

BitMatrix counter_challenges(const ChallengePlan& plan) {
  BitMatrix challenges(plan.count, plan.bits);
  for (std::size_t index = 0; index < plan.count; ++index) {
    for (std::size_t rest = index; rest != 0; rest &= rest - 1) {
      flip_bit(challenges.row(index), plan.bits - 1 - std::countr_zero(rest));
    }
  }
  return challenges;
}

}  // namespace

BitMatrix flip_sets(const BitMatrix& bases, ChallengePlan plan) {
  plan.count = bases.rows();
  check(plan);
  Random random(derive_seed(plan.seed, plan.flipped_bits));
  std::vector<std::size_t> others = all_positions(plan.bits - 1);
  BitMatrix challenges(plan.total(), plan.bits);
  std::size_t next = 0;
  for (std::size_t base = 0; base < bases.rows(); ++base) {
    const auto copy_of_base = [&] {
      copy_bytes(bases.row(base), challenges.row(next));
      return challenges.row(next++);
    };
    copy_of_base();
    for (std::size_t position = 0; position < plan.bits; ++position) {
      flip_bit(copy_of_base(), position);
    }
    if (plan.flipped_bits == 1) continue;
    for (std::size_t position = 0; position < plan.bits; ++position) {
      const std::span<std::uint8_t> row = copy_of_base();
      flip_bit(row, position);
      for (std::size_t drawn = 0; drawn + 1 < plan.flipped_bits; ++drawn) {
        std::swap(others[drawn], others[drawn + random.below(others.size() - drawn)]);
        flip_bit(row, (position + 1 + others[drawn]) % plan.bits);
      }
    }
  }
  return challenges;
}

ChallengePlan ChallengePlan::parse(std::string_view text, std::size_t bits, std::uint64_t seed) {
  const std::size_t colon = text.find(':');
  const std::string_view name = colon == text.npos ? "" : text.substr(0, colon);
  ChallengePlan plan{.bits = bits, .seed = seed};
  if (name == "gray") {
    plan.kind = Kind::kGray;
  } else if (name == "counter") {
    plan.kind = Kind::kCounter;
  } else if (name.starts_with("flip")) {
    plan.kind = Kind::kFlip;
    if (name != "flip") plan.flipped_bits = parse_count(name.substr(4), "K of flipK", 1, bits);
  } else if (name != "random") {
    throw BadInput(
        "--challenges '{}' is not understood; give random:COUNT, gray:COUNT, counter:COUNT, "
        "flip:BASES or file:PATH",
        text);
  }
  plan.count = parse_count(text.substr(colon + 1), "--challenges", 1, kMostChallenges);
  return plan;
}

std::size_t ChallengePlan::total() const {
  if (kind != Kind::kFlip) return count;
  return count * (1 + (flipped_bits > 1 ? 2 : 1) * bits);
}

BitMatrix make_challenges(const ChallengePlan& plan, Progress& progress) {
  check(plan);
  if (plan.kind == Kind::kGray) return gray_challenges(plan);
  if (plan.kind == Kind::kCounter) return counter_challenges(plan);
  BitMatrix drawn =
      random_challenges(plan.count, plan.bits, plan.min_distance, plan.seed, progress);
  if (plan.kind == Kind::kFlip) return flip_sets(drawn, plan);
  return drawn;
}

BitMatrix make_challenges(const ChallengePlan& plan) {
  Progress unwatched;
  return make_challenges(plan, unwatched);
}

}  // namespace pufstation
