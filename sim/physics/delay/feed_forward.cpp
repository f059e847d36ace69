#include "sim/physics/delay/feed_forward.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/physics/delay/feed_forward_kernels.hpp"

namespace pufstation::sim {
namespace {

// One lane's response in double precision, with position `flipped` flipped (from 1; 0 is none).
bool exact_response(const FeedForwardChain& chain, const Tile& tile, std::size_t lane,
                    std::size_t flipped) {
  const auto term = [&](std::size_t position) { return tile.terms()[position].lane[lane]; };
  std::array<bool, 2 * kMostLoops + 1> negative{};
  double difference = 0;
  for (std::size_t index = 0; index < chain.segments.size(); ++index) {
    const FeedForwardChain::Segment& segment = chain.segments[index];
    const double* weight = &chain.weights.exact[segment.first_stage];
    for (std::size_t position = segment.first_position; position < segment.end_position;) {
      difference += *weight++ * term(position);
      if (++position == flipped) difference = -difference;
    }
    if (segment.fed_by != FeedForwardChain::kNone) {
      difference += *weight * term(segment.end_position);
      if (negative[segment.fed_by]) difference = -difference;
    }
    negative[index] = difference * term(segment.end_position) < 0;
  }
  return negative[chain.segments.size() - 1];
}

}  // namespace

FeedForwardChain::FeedForwardChain(std::vector<double> stage_weights, const Loops& loops)
    : weights(std::move(stage_weights)) {
  const auto stages = static_cast<std::uint32_t>(weights.exact.size());
  std::vector<std::uint32_t> ends = {stages};
  for (const Loop& loop : loops) ends.insert(ends.end(), {loop.tap, loop.feed});
  std::ranges::sort(ends);
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());

  std::uint32_t start = 0;
  std::uint32_t last_tap = 0;
  for (const std::uint32_t end : ends) {
    Segment segment{start, position_at_stage(loops, start), position_at_stage(loops, end)};
    if (const auto loop = std::ranges::find(loops, end, &Loop::feed); loop != loops.end()) {
      segment.fed_by = static_cast<int>(std::ranges::find(ends, loop->tap) - ends.begin());
    }
    segment.tapped = end == stages || std::ranges::find(loops, end, &Loop::tap) != loops.end();
    if (segment.tapped) {
      segment.noise_gain = std::sqrt(static_cast<float>(end - last_tap));
      last_tap = end;
    }
    segments.push_back(segment);
    start = end;
  }
}

void FeedForwardChains::evaluate(const Tile& tile, const Evaluations& evaluations) const {
  for (std::size_t chain = 0; chain < chains_.size(); ++chain) {
    evaluate_chain(chains_[chain], tile, evaluations.noise.of_part(chain), evaluations.responses);
  }
}

void FeedForwardChains::evaluate_flips(const Tile& tile, std::span<Slice> responses) const {
  thread_local std::vector<FlipOutcome> outcomes;
  outcomes.resize(responses.size());
  for (const FeedForwardChain& chain : chains_) {
    flip_chain(chain, tile, outcomes);
    for (std::size_t flipped = 0; flipped < responses.size(); ++flipped) {
      // A flip inherits the signs that the unflipped challenge gave at earlier taps.
      const Slice doubtful = outcomes[flipped].doubtful | outcomes[0].doubtful;
      responses[flipped] ^= outcomes[flipped].responses & ~doubtful;
      for (Slice left = doubtful; left != 0; left &= left - 1) {
        const int lane = std::countr_zero(left);
        responses[flipped] ^= Slice{exact_response(chain, tile, lane, flipped)} << lane;
      }
    }
  }
}

}  // namespace pufstation::sim
