#include "host/bits/fleet.hpp"

#include <algorithm>
#include <bit>

namespace pufstation {

void Fleet::read_reference(std::size_t board, std::size_t first, std::size_t count,
                           Responses& reference) const {
  thread_local Readouts readouts;
  read(board, first, count, Counts::kSkip, readouts);
  if (readouts.rounds.size() <= 2) {
    std::swap(reference, readouts.rounds.front());
  } else {
    majority(readouts.rounds, reference);
  }
}

MemoryFleet::MemoryFleet(BitMatrix challenges, std::vector<Readouts> boards, std::size_t votes)
    : challenges_(std::move(challenges)), boards_(std::move(boards)) {
  const Readouts& any = boards_.at(0);
  const std::size_t width = any.rounds.at(0).width();
  shape_ = {.boards = boards_.size(),
            .challenges = any.challenges(),
            .challenge_bits = challenges_.width(),
            .response_bits = width,
            .rounds = any.rounds.size(),
            .votes = votes,
            .block_challenges = block_challenges_for(width, any.rounds.size())};
}

void MemoryFleet::read(std::size_t board, std::size_t first, std::size_t count, Counts counts,
                       Readouts& readouts) const {
  const Readouts& all = boards_[board];
  readouts.reshape(shape_.rounds, count, shape_.response_bits);
  for (std::size_t round = 0; round < shape_.rounds; ++round) {
    readouts.rounds[round].copy_from(all.rounds[round].bytes(), first, 0, count);
  }
  readouts.outvoted.clear();
  if (counts == Counts::kRead && !all.outvoted.empty()) {
    const auto wanted =
        std::span(all.outvoted).subspan(first * shape_.rounds, count * shape_.rounds);
    readouts.outvoted.assign(wanted.begin(), wanted.end());
  }
}

std::size_t block_challenges_for(std::size_t response_bits, std::size_t rounds) {
  constexpr std::size_t kMostBlockBits = std::size_t{8} * 64 * 1024;
  constexpr std::size_t kGrain = 40;  // whole bytes of one-bit responses, whole groups of order 10
  const std::size_t fitting = kMostBlockBits / (Responses::stride_bits(response_bits) * rounds);
  if (fitting < kGrain) return std::max<std::size_t>(fitting, 1);
  return kGrain * std::bit_floor(fitting / kGrain);
}

}  // namespace pufstation
