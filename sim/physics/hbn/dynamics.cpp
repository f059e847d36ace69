#include "sim/physics/hbn/dynamics.hpp"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/physics/hbn/dynamics.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pufstation::sim::hbn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<std::int16_t>;
using Vec = hn::Vec<Tag>;
constexpr Tag kTag;
constexpr std::size_t kMostLanes = hn::MaxLanes(kTag);
constexpr std::int32_t kStep = 1 << kFractionBits;
constexpr std::int32_t kBlock = kStepsPerBlock * kStep;

// A lane holds challenge and response bits in groups of two bytes.
constexpr std::size_t groups_for(std::size_t nodes) { return (nodes + 15) / 16; }
HWY_INLINE Vec bit_in_group(std::size_t node) {
  return hn::Set(kTag, static_cast<std::int16_t>(1U << ((node % 16) ^ 7)));
}

HWY_INLINE Vec spread(Coefficient coefficient) {
#if HWY_TARGET == HWY_SCALAR
  return hn::Set(kTag, static_cast<std::int16_t>(coefficient.twice));
#else
  return hn::BitCast(
      kTag, hn::Set(hn::RepartitionToWide<hn::RebindToUnsigned<Tag> >(), coefficient.twice));
#endif
}
HWY_INLINE Vec times(Vec value, Vec fraction) { return hn::MulFixedPoint15(value, fraction); }
HWY_INLINE Vec between(Vec from, Vec to, Vec fraction) {
  return hn::Add(from, times(hn::Sub(to, from), fraction));
}
// Interpolates from `earlier` to `later`, which is then the next step's earlier level.
HWY_INLINE Vec read_on(Vec& earlier, Vec later, Vec weight) {
  const Vec level = between(earlier, later, weight);
  earlier = later;
  return level;
}
HWY_INLINE Vec level_of(Vec state) {
  return hn::ShiftLeft<kLevelShift>(
      hn::Min(hn::Max(state, hn::Set(kTag, -kFullLevel)), hn::Set(kTag, kFullLevel)));
}

// An array of vectors.
struct Slots {
  std::int16_t* lanes;

  HWY_INLINE Slots operator+(std::size_t slot) const { return {lanes + slot * hn::Lanes(kTag)}; }
  HWY_INLINE Vec load(std::size_t slot) const { return hn::Load(kTag, (*this + slot).lanes); }
  HWY_INLINE void store(std::size_t slot, Vec value) const {
    hn::Store(value, kTag, (*this + slot).lanes);
  }
};

// Marsaglia's xorshift on two 16-bit words a lane, with shifts (5, 3, 1): period 2^32 - 1.
HWY_INLINE Vec draw_noise(Vec& older, Vec& newer) {
  const hn::RebindToUnsigned<Tag> bits;
  const auto mixed = hn::BitCast(bits, hn::Xor(older, hn::ShiftLeft<5>(older)));
  const auto kept = hn::BitCast(bits, newer);
  older = newer;
  newer = hn::BitCast(kTag, hn::Xor(hn::Xor(kept, hn::ShiftRight<1>(kept)),
                                    hn::Xor(mixed, hn::ShiftRight<3>(mixed))));
  return newer;
}

// The evaluations that share one pass through the network.
class Batch {
 public:
  Batch(const Network& network, std::span<const std::uint32_t> taps)
      : network_(network),
        taps_(taps),
        nodes_(network.nodes.size()),
        groups_(groups_for(nodes_)),
        blocks_((network.tap_times[taps.back() - 1] + network.longest_capture_skew) / kBlock + 1) {
    const std::size_t history_slots = nodes_ * network.slots_per_node + blocks_ * kStepsPerBlock;
    noise_ = scratch(2 + nodes_ + (1 + taps.size()) * groups_ + history_slots);
    states_ = noise_ + 2;
    challenges_ = states_ + nodes_;
    captures_ = challenges_ + groups_;
    history_ = captures_ + taps.size() * groups_;
  }

  void run(std::span<const Evaluation> evaluations, std::uint64_t* responses) {
    load(evaluations);
    hold_at_challenge();
    // Taps lie more than two blocks apart, so no block holds captures of two.
    std::size_t tap = 0;
    advance<true>(0, tap);
    for (std::int32_t block = 1; block < blocks_; ++block) {
      if (tap_time(tap) + network_.longest_capture_skew < block * kBlock) ++tap;
      advance<false>(block, tap);
    }
    unload(evaluations.size(), responses);
  }

 private:
  static Slots scratch(std::size_t slots) {
    thread_local hwy::AlignedFreeUniquePtr<std::int16_t[]> memory;
    thread_local std::size_t capacity = 0;
    if (slots > capacity) {
      memory = hwy::AllocateAligned<std::int16_t>(slots * hn::Lanes(kTag));
      capacity = memory ? slots : 0;
      if (!memory) throw std::bad_alloc();
    }
    return {memory.get()};
  }

  std::int32_t tap_time(std::size_t tap) const { return network_.tap_times[taps_[tap] - 1]; }

  void load(std::span<const Evaluation> evaluations) {
    std::fill(challenges_.lanes, history_.lanes, 0);
    for (std::size_t lane = 0; lane < hn::Lanes(kTag); ++lane) {
      const Evaluation& evaluation = evaluations[std::min(lane, evaluations.size() - 1)];
      noise_.lanes[lane] = static_cast<std::int16_t>(evaluation.noise_seed);
      (noise_ + 1).lanes[lane] = static_cast<std::int16_t>(evaluation.noise_seed >> 16 | 1);
      for (std::size_t at = 0; at < evaluation.challenge.size(); ++at) {
        (challenges_ + at / 2).lanes[lane] |= evaluation.challenge[at] << (at % 2 * 8);
      }
    }
  }

  void hold_at_challenge() {
    for (std::size_t index = 0; index < nodes_; ++index) {
      const Node& node = network_.nodes[index];
      const Vec state =
          hn::IfThenElse(hn::TestBit(challenges_.load(index / 16), bit_in_group(index)),
                         hn::Set(kTag, node.state_at_1), hn::Set(kTag, node.state_at_0));
      states_.store(index, state);
      const Slots past = history_ + index * network_.slots_per_node;
      for (std::int32_t lag = network_.longest_lag; lag >= 0; --lag) {
        past.store(lag, level_of(state));
      }
    }
  }

  // The multiplexer passes the node's own starting level for the part of the step before release.
  HWY_INLINE static Vec multiplex(const Node& node, int step, Vec start_level, Vec product) {
    const std::int32_t held = std::clamp(node.release_time - step * kStep, 0, kStep - 1);
    const Vec own = times(times(start_level, start_level), start_level);
    return between(product, own, hn::Set(kTag, static_cast<std::int16_t>(held)));
  }

  // Takes a node through one block, from `state`, and returns its last state.
  template <bool kReleasing, bool kCapturing>
  HWY_INLINE static Vec integrate(const Node& node, Slots history, Vec state, Slots levels,
                                  Slots path) {
    const Slots first = history + node.links[0].slot;
    const Slots second = history + node.links[1].slot;
    const Slots third = history + node.links[2].slot;
    Vec first_level = first.load(0), second_level = second.load(0), third_level = third.load(0);
    const Vec first_weight = spread(node.links[0].weight),
              second_weight = spread(node.links[1].weight),
              third_weight = spread(node.links[2].weight);
    const Vec keep = spread(node.keep), gain = spread(node.gain), offset = spread(node.offset);
    const Vec start_level = level_of(state);
    if (kCapturing) path.store(0, state);
#pragma GCC unroll 4
    for (int step = 0; step < kStepsPerBlock; ++step) {
      Vec product = times(times(read_on(first_level, first.load(step + 1), first_weight),
                                read_on(second_level, second.load(step + 1), second_weight)),
                          read_on(third_level, third.load(step + 1), third_weight));
      if (kReleasing) product = multiplex(node, step, start_level, product);
      state = hn::Add(times(state, keep), hn::Add(times(product, gain), offset));
      levels.store(step, level_of(state));
      if (kCapturing) path.store(step + 1, state);
    }
    return state;
  }

  // Latches the sign of the state at `time` into the block, between two points of its `path`.
  HWY_INLINE static void capture(Slots path, std::int32_t time, std::size_t node, Slots captures) {
    const Vec state = between(path.load(time / kStep), path.load(time / kStep + 1),
                              hn::Set(kTag, static_cast<std::int16_t>(time % kStep)));
    const Vec bit = hn::IfThenElseZero(hn::Gt(state, hn::Zero(kTag)), bit_in_group(node));
    captures.store(node / 16, hn::Or(captures.load(node / 16), bit));
  }

  // Takes every node through one block of steps. Members are copied to locals because, for all
  // the compiler knows, any vector store could change them.
  template <bool kReleasing>
  HWY_NOINLINE void advance(std::int32_t block, std::size_t tap) {
    const std::span<const Node> nodes = network_.nodes;
    const std::size_t slots_per_node = network_.slots_per_node;
    const Slots states = states_;
    const Slots history = history_ + block * kStepsPerBlock;
    const Slots captures = captures_ + tap * groups_;
    const std::int32_t until_tap = tap_time(tap) - block * kBlock;
    const Vec noise_bound = hn::Set(kTag, network_.noise_bound);
    Vec older_noise = noise_.load(0);
    Vec newer_noise = noise_.load(1);
    Slots levels = history + (network_.longest_lag + 1);
    HWY_ALIGN std::int16_t path_lanes[(kStepsPerBlock + 1) * kMostLanes];
    const Slots path{path_lanes};

    for (std::size_t index = 0; index < nodes.size(); ++index, levels = levels + slots_per_node) {
      const Node& node = nodes[index];
      const Vec kick =
          times(times(draw_noise(older_noise, newer_noise), spread(node.noise_share)), noise_bound);
      const Vec state = hn::Add(states.load(index), kick);
      const std::int32_t until_capture = until_tap + node.capture_skew;
      if (until_capture >= 0 && until_capture < kBlock) {
        states.store(index, integrate<kReleasing, true>(node, history, state, levels, path));
        capture(path, until_capture, index, captures);
      } else {
        states.store(index, integrate<kReleasing, false>(node, history, state, levels, path));
      }
    }
    noise_.store(0, older_noise);
    noise_.store(1, newer_noise);
  }

  void unload(std::size_t evaluations, std::uint64_t* responses) const {
    const std::size_t words = words_for(nodes_);
    const std::size_t groups = groups_;
    for (std::size_t lane = 0; lane < evaluations; ++lane) {
      for (std::size_t tap = 0; tap < taps_.size(); ++tap, responses += words) {
        const Slots captured = captures_ + tap * groups;
        auto* bytes = reinterpret_cast<std::uint8_t*>(responses);
        for (std::size_t group = 0; group < groups; ++group) {
          std::memcpy(bytes + 2 * group, &(captured + group).lanes[lane], 2);
        }
      }
    }
  }

  const Network& network_;
  std::span<const std::uint32_t> taps_;
  std::size_t nodes_;
  std::size_t groups_;
  std::int32_t blocks_;
  Slots noise_{}, states_{}, challenges_{}, captures_{}, history_{};
};

}  // namespace

void evolve_in_lanes(const Network& network, std::span<const Evaluation> evaluations,
                     std::span<const std::uint32_t> taps, std::span<std::uint64_t> responses) {
  Batch batch(network, taps);
  const std::size_t words = taps.size() * words_for(network.nodes.size());
  for (std::size_t first = 0; first < evaluations.size(); first += hn::Lanes(kTag)) {
    const std::size_t count = std::min(hn::Lanes(kTag), evaluations.size() - first);
    batch.run(evaluations.subspan(first, count), &responses[first * words]);
  }
}

}  // namespace pufstation::sim::hbn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pufstation::sim::hbn {

HWY_EXPORT(evolve_in_lanes);

void evolve(const Network& network, std::span<const Evaluation> evaluations,
            std::span<const std::uint32_t> taps, std::span<std::uint64_t> responses) {
  HWY_DYNAMIC_DISPATCH(evolve_in_lanes)(network, evaluations, taps, responses);
}

}  // namespace pufstation::sim::hbn
#endif
