#include "sim/study/chip_fleet.hpp"

#include "sim/physics/catalog.hpp"

namespace pufstation::sim {
namespace {

constexpr std::size_t kChallengesPerQuery = 1024;

// `first` is a multiple of 8.
void unpack_round(const ReadoutTable& table, std::size_t round, std::size_t first,
                  std::size_t count, Responses& responses) {
  if (responses.width() > 1) {
    for (std::size_t at = 0; at < count; ++at) {
      responses.copy_from(table.response(at, 0, round), 0, first + at, 1);
    }
    return;
  }
  const std::uint8_t* bit = table.response(0, 0, round).data();
  const std::size_t stride = table.layout.challenge_bytes();
  for (std::size_t at = 0; at < count; at += 8) {
    std::uint8_t packed = 0;
    for (std::size_t lane = 0; lane < std::min<std::size_t>(8, count - at); ++lane) {
      packed |= bit[(at + lane) * stride] >> lane;
    }
    responses.bytes()[(first + at) / 8] = packed;
  }
}

}  // namespace

ChipConditions Population::chip(std::size_t number) const {
  ChipConditions numbered = conditions;
  numbered.number = number;
  return numbered;
}

ChipFleet::ChipFleet(Population population, BitMatrix challenges, Progress& progress)
    : population_(std::move(population)), challenges_(std::move(challenges)), progress_(progress) {
  const Settings& settings = population_.settings;
  shape_ = {.boards = population_.instances,
            .challenges = challenges_.rows(),
            .challenge_bits = challenges_.width(),
            .response_bits = settings.puf.response_bits,
            .rounds = settings.rounds,
            .votes = settings.votes,
            .block_challenges = block_challenges_for(settings.puf.response_bits, settings.rounds)};
}

void ChipFleet::read(std::size_t board, std::size_t first, std::size_t count, Counts /*counts*/,
                     Readouts& readouts) const {
  const Settings& settings = population_.settings;
  const std::unique_ptr<Chip> chip = make_chip(settings.puf, population_.chip(board));
  const ReadoutLayout layout{.rounds = settings.rounds,
                             .response_bytes = bytes_for(shape_.response_bits)};
  readouts.reshape(shape_.rounds, count, shape_.response_bits);
  readouts.outvoted.clear();
  Bytes bytes;
  for (std::size_t done = 0; done < count; done += kChallengesPerQuery) {
    const std::size_t some = std::min(kChallengesPerQuery, count - done);
    bytes.assign(some * layout.challenge_bytes(), 0);
    const ReadoutTable table{layout, bytes};
    chip->measure({.challenges = challenges_.bytes(first + done, some),
                   .count = some,
                   .delays = settings.delays,
                   .votes = settings.votes,
                   .rounds = settings.rounds,
                   .noise_seed = population_.noise_seed,
                   .first_index = first + done},
                  table);
    for (std::size_t round = 0; round < shape_.rounds; ++round) {
      unpack_round(table, round, done, some, readouts.rounds[round]);
    }
    progress_.advance(0);
  }
}

}  // namespace pufstation::sim
