#include <algorithm>
#include <bit>

#include "sim/physics/delay/delay_pufs.hpp"
#include "sim/physics/delay/silicon.hpp"

namespace pufstation::sim {
namespace {

// Rounds are evaluated together, so that they share the chains' sums, up to about this many votes.
constexpr std::size_t kEvaluationsAtOnce = 4096;

// Where a tile's readouts go.
struct TilePlace {
  std::size_t first_challenge;
  std::size_t first_lane;
  std::size_t count;
};

void record_single_vote(Slice ones, std::size_t count, std::uint8_t* response, std::size_t stride) {
  std::size_t at = 0;
  for (; stride == 1 && at + 8 <= count; at += 8, ones >>= 8) {
    // The product moves bit i to the top of byte 7 - i.
    const Slice tops = __builtin_bswap64((ones & 0xFF) * 0x8040201008040201 & 0x8080808080808080);
    __builtin_memcpy(response + at, &tops, sizeof tops);
  }
  for (; at < count; ++at, ones >>= 1) response[at * stride] = ones << 7;
}

void record_round(std::span<const Slice> votes, TilePlace place, std::size_t round,
                  ReadoutTable table) {
  std::uint8_t* response = table.response(place.first_challenge, 0, round).data();
  const std::size_t stride = table.layout.challenge_bytes();
  if (votes.size() == 1) {
    return record_single_vote(votes[0] >> place.first_lane, place.count, response, stride);
  }
  std::array<std::uint32_t, kSliceLanes> ones{};
  count_lanes(votes, ones);
  for (std::size_t at = 0; at < place.count; ++at) {
    const std::size_t lane = place.first_lane + at;
    const std::size_t tie_break = (votes[0] >> lane) & 1;
    response[at * stride] = int{2 * ones[lane] + tie_break > votes.size()} << 7;
    table.set_outvoted(place.first_challenge + at, 0, round,
                       std::min<std::size_t>(ones[lane], votes.size() - ones[lane]));
  }
}

class DelayChip final : public Chip {
 public:
  DelayChip(PufSpec puf, const ChipConditions& conditions)
      : puf_(std::move(puf)), conditions_(conditions), noise_level_(noise_level(conditions)) {}

  std::uint32_t measure(const Query& query, const ReadoutTable& table) override {
    ChainSettings settings{query.first_chain, {query.tuning.begin(), query.tuning.end()}};
    if (!model_ || settings != settings_) {
      settings_ = std::move(settings);
      model_ = draw_model(puf_, conditions_, settings_);
    }
    thread_local Tile tile;
    const std::size_t row_bytes = bytes_for(puf_.challenge_bits);
    std::uint64_t unsettled = 0;
    for (std::size_t done = 0; done < query.count;) {
      // A challenge's index in the run fixes its lane, and so its noise.
      const std::size_t lane = (query.first_index + done) % kSliceLanes;
      const TilePlace place{done, lane, std::min(kSliceLanes - lane, query.count - done)};
      tile.load(query.challenges.subspan(done * row_bytes, place.count * row_bytes),
                puf_.challenge_bits, model_->terms(), lane);
      unsettled += measure_tile(tile, place, query, table);
      done += place.count;
    }
    return std::min<std::uint64_t>(unsettled, UINT32_MAX);
  }

 private:
  std::uint64_t measure_tile(const Tile& tile, TilePlace place, const Query& query,
                             const ReadoutTable& table) const {
    const std::uint64_t tile_number = (query.first_index + place.first_challenge) / kSliceLanes;
    const std::uint64_t seed = derive_seed(query.noise_seed, conditions_.number, tile_number);
    const std::size_t votes = noise_level_ > 0 ? query.votes : 1;  // else all would agree
    const std::size_t rounds_at_once = std::max<std::size_t>(1, kEvaluationsAtOnce / votes);
    thread_local std::vector<Slice> memory;
    std::uint64_t unsettled = 0;
    for (std::size_t first = 0; first < query.rounds; first += rounds_at_once) {
      const std::size_t rounds = std::min(rounds_at_once, query.rounds - first);
      memory.assign(2 * rounds * votes, 0);
      const Evaluations evaluations{{noise_level_, seed, first * votes},
                                    std::span(memory).first(rounds * votes),
                                    query.settle_cycles,
                                    std::span(memory).last(rounds * votes)};
      model_->evaluate(tile, evaluations);
      for (std::size_t round = 0; round < rounds; ++round) {
        record_round(evaluations.responses.subspan(round * votes, votes), place, first + round,
                     table);
      }
      for (const Slice lanes : evaluations.unsettled) {
        unsettled += std::popcount(lanes & tile.occupied());
      }
    }
    return unsettled * (query.votes / votes);
  }

  PufSpec puf_;
  ChipConditions conditions_;
  float noise_level_;
  ChainSettings settings_;
  std::unique_ptr<DelayModel> model_;
};

}  // namespace

std::unique_ptr<Chip> make_delay_chip(const PufSpec& puf, const ChipConditions& conditions) {
  return std::make_unique<DelayChip>(puf, conditions);
}

}  // namespace pufstation::sim
