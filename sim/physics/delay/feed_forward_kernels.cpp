#include "sim/physics/delay/feed_forward_kernels.hpp"

#include <algorithm>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/physics/delay/feed_forward_kernels.cpp"
#include <hwy/foreach_target.h>

#include "sim/physics/delay/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pufstation::sim::HWY_NAMESPACE {

using Segment = FeedForwardChain::Segment;

struct SegmentState {
  LaneValues sum;      // what its stages add to D
  LaneValues leaving;  // D at its end, for the unflipped challenge
  LaneValues sign;     // the sign bit taken at its end in the current race
};

HWY_NOINLINE SegmentState* summed_segments(const FeedForwardChain& chain, const Tile& tile) {
  thread_local std::vector<SegmentState> states;
  states.resize(std::max(states.size(), chain.segments.size()));
  const LaneValues* terms = tile.terms();
  for (std::size_t strip = 0; strip < kSliceLanes; strip += kStripLanes) {
    SegmentState* state = states.data();
    for (const Segment& segment : chain.segments) {
      Vector sum[kStripVectors];
      PUFSTATION_EACH_VECTOR(v) sum[v] = hn::Zero(kFloats);
      const float* weight = &chain.weights.rounded[segment.first_stage];
      const std::size_t end = segment.end_position + (segment.fed_by == chain.kNone ? 0 : 1);
      for (std::size_t term = segment.first_position; term < end; ++term, ++weight) {
        PUFSTATION_EACH_VECTOR(v) {
          sum[v] = hn::MulAdd(hn::Set(kFloats, *weight), load(terms[term], strip, v), sum[v]);
        }
      }
      PUFSTATION_EACH_VECTOR(v) store(sum[v], state->sum, strip, v);
      ++state;
    }
  }
  return states.data();
}

// One strip's signals on their way down the chain.
struct Race {
  HWY_INLINE Race(const LaneValues* parities, SegmentState* segment_states, std::size_t first_lane)
      : terms(parities), states(segment_states), strip(first_lane) {
    PUFSTATION_EACH_VECTOR(v) {
      difference[v] = hn::Zero(kFloats);
      nearest[v] = hn::Set(kFloats, std::numeric_limits<float>::max());
    }
  }

  HWY_INLINE void add(const LaneValues& values) {
    PUFSTATION_EACH_VECTOR(v) difference[v] = hn::Add(difference[v], load(values, strip, v));
  }

  HWY_INLINE void add_noise(const float* normals, float deviation) {
    PUFSTATION_EACH_VECTOR(v) {
      const Vector normal = hn::LoadU(kFloats, normals + strip + v * kVectorLanes);
      difference[v] = hn::Add(difference[v], hn::Mul(hn::Set(kFloats, deviation), normal));
    }
  }

  // The feed and the tap at the end of a segment.
  HWY_INLINE void close(const Segment& segment, std::size_t index) {
    if (segment.fed_by != FeedForwardChain::kNone) {
      const LaneValues& sign = states[segment.fed_by].sign;
      PUFSTATION_EACH_VECTOR(v) difference[v] = hn::Xor(difference[v], load(sign, strip, v));
    }
    if (!segment.tapped) return;
    const LaneValues& parity = terms[segment.end_position];
    PUFSTATION_EACH_VECTOR(v) {
      const Vector unfolded = hn::Xor(difference[v], load(parity, strip, v));
      store(hn::And(unfolded, hn::SignBit(kFloats)), states[index].sign, strip, v);
      nearest[v] = hn::Min(nearest[v], hn::Abs(difference[v]));
    }
  }

  HWY_INLINE void report(float margin, FlipOutcome& outcome) const {
    outcome.responses |= responses();
    PUFSTATION_EACH_VECTOR(v) {
      const auto near = hn::Le(nearest[v], hn::Set(kFloats, margin));
      outcome.doubtful |= to_slice(kFloats, near) << (strip + v * kVectorLanes);
    }
  }

  HWY_INLINE Slice responses() const {
    Slice ones = 0;
    PUFSTATION_EACH_VECTOR(v) ones |= negative_lanes(difference[v]) << (v * kVectorLanes);
    return ones << strip;
  }

  const LaneValues* terms;
  SegmentState* states;
  std::size_t strip;
  Vector difference[kStripVectors];
  Vector nearest[kStripVectors];
};

void evaluate_chain_kernel(const FeedForwardChain& chain, const Tile& tile, Noise noise,
                           std::span<Slice> responses) {
  const std::span<const Segment> segments = chain.segments;
  SegmentState* states = summed_segments(chain, tile);
  const LaneValues* terms = tile.terms();
  const float* pool = normal_pool().data();
  for (std::size_t evaluation = 0; evaluation < responses.size(); ++evaluation) {
    for (std::size_t strip = 0; strip < kSliceLanes; strip += kStripLanes) {
      Race race(terms, states, strip);
      for (std::size_t index = 0; index < segments.size(); ++index) {
        race.add(states[index].sum);
        if (const float deviation = noise.level * segments[index].noise_gain; deviation > 0) {
          race.add_noise(pool + noise.place(evaluation, index), deviation);
        }
        race.close(segments[index], index);
      }
      responses[evaluation] ^= race.responses();
    }
  }
}

// Flips each position of one segment, last first, and races from there to the end.
HWY_INLINE void flip_segment(const FeedForwardChain& chain, std::size_t index,
                             const LaneValues* terms, SegmentState* states, std::size_t strip,
                             FlipOutcome* outcomes) {
  const std::span<const Segment> segments = chain.segments;
  const Segment segment = segments[index];
  const float* weights = &chain.weights.rounded[segment.first_stage];
  // After a flip, D at the segment's end is twice what later stages add, less the unflipped D.
  Vector flipped[kStripVectors];
  PUFSTATION_EACH_VECTOR(v) flipped[v] = hn::Neg(load(states[index].leaving, strip, v));
  const std::size_t end = segment.end_position + (segment.fed_by == chain.kNone ? 0 : 1);
  for (std::size_t term = end; term-- > segment.first_position;) {
    if (term < segment.end_position) {
      Race race(terms, states, strip);
      PUFSTATION_EACH_VECTOR(v) race.difference[v] = flipped[v];
      race.close(segment, index);
      for (std::size_t later = index + 1; later < segments.size(); ++later) {
        race.add(states[later].sum);
        race.close(segments[later], later);
      }
      race.report(chain.weights.margin, outcomes[term + 1]);
    }
    const Vector twice = hn::Set(kFloats, 2 * weights[term - segment.first_position]);
    PUFSTATION_EACH_VECTOR(v) {
      flipped[v] = hn::MulAdd(twice, load(terms[term], strip, v), flipped[v]);
    }
  }
}

void flip_chain_kernel(const FeedForwardChain& chain, const Tile& tile,
                       std::span<FlipOutcome> outcomes) {
  SegmentState* states = summed_segments(chain, tile);
  const LaneValues* terms = tile.terms();
  std::ranges::fill(outcomes, FlipOutcome{});
  for (std::size_t strip = 0; strip < kSliceLanes; strip += kStripLanes) {
    Race race(terms, states, strip);
    for (std::size_t index = 0; index < chain.segments.size(); ++index) {
      race.add(states[index].sum);
      PUFSTATION_EACH_VECTOR(v) store(race.difference[v], states[index].leaving, strip, v);
      race.close(chain.segments[index], index);
    }
    race.report(chain.weights.margin, outcomes[0]);
    // Going backwards, the taps ahead of each flip still hold the unflipped signs.
    for (std::size_t index = chain.segments.size(); index-- > 0;) {
      flip_segment(chain, index, terms, states, strip, outcomes.data());
    }
  }
}

}  // namespace pufstation::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pufstation::sim {

HWY_EXPORT(evaluate_chain_kernel);
HWY_EXPORT(flip_chain_kernel);

void evaluate_chain(const FeedForwardChain& chain, const Tile& tile, const Noise& noise,
                    std::span<Slice> responses) {
  HWY_DYNAMIC_DISPATCH(evaluate_chain_kernel)(chain, tile, noise, responses);
}

void flip_chain(const FeedForwardChain& chain, const Tile& tile, std::span<FlipOutcome> outcomes) {
  HWY_DYNAMIC_DISPATCH(flip_chain_kernel)(chain, tile, outcomes);
}

}  // namespace pufstation::sim
#endif
