#include "sim/verilator/fabric_stand_in.hpp"

#include <algorithm>
#include <array>

#include "host/base/random.hpp"
#include "proto/wire.hpp"

namespace pufstation::sim {
namespace {

// A batch fills the SIMD lanes, stays in the cache and takes a few hundredths of a second at most.
constexpr std::size_t kBatchBytesATap = std::size_t{128} << 10;
constexpr std::size_t kBatchBytes = std::size_t{256} << 10;

// Bytes hold position 1 in their highest bit, wires in their lowest.
constexpr auto kMirrored = [] {
  std::array<std::uint8_t, 256> table{};
  for (unsigned byte = 0; byte < table.size(); ++byte) {
    for (unsigned bit = 0; bit < 8; ++bit) table[byte] |= (byte >> bit & 1) << (7 - bit);
  }
  return table;
}();

void to_wires(ByteSpan bytes, std::span<std::uint32_t> words) {
  std::ranges::fill(words, 0);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    words[at / 4] |= std::uint32_t{kMirrored[bytes[at]]} << (8 * (at % 4));
  }
}

}  // namespace

void FabricStandIn::begin_request(std::uint8_t variant, std::uint16_t challenge_bits,
                                  std::uint16_t run_cycles) {
  payload_ = std::exchange(arriving_, {});
  request_ = link::decode_measure(payload_);
  run_cycles_ = run_cycles;
  choose_chip(variant, challenge_bits);

  expected_.fabric = request_.fabric;
  expected_.chains = ((1U << request_.chains) - 1) << request_.first_chain;
  expected_.tuning = link::load<std::uint64_t>(payload_, wire::kMeasureTuning);
  expected_challenge_.resize((challenge_bits + 31) / 32);
  last_word_mask_ = UINT32_MAX >> (32 * expected_challenge_.size() - challenge_bits);
  series_length_ = std::size_t{request_.votes} * request_.rounds;
  challenge_ = delay_ = evaluation_ = batch_left_ = 0;
}

void FabricStandIn::choose_chip(std::uint8_t variant, std::uint16_t challenge_bits) {
  if (puf_.fabric == request_.fabric && puf_.chains == request_.chains) return;
  const auto kinds = puf_kinds();
  const auto kind = std::ranges::find(kinds, request_.fabric, &PufKind::fabric);
  if (kind == kinds.end()) {
    throw Failure("rtl/images.svh lists fabric {}, which has no physics; add it to the catalog",
                  request_.fabric);
  }
  PufOptions options{.bits = challenge_bits, .xor_width = request_.chains};
  if (request_.fabric == wire::kFabricHbn && variant == wire::kWiringSelf) options.wiring = "self";
  puf_ = specify_puf(kind->name, options);
  chip_ = make_chip_(puf_);
}

bool FabricStandIn::is_expected(std::span<const std::uint32_t, kWords> challenge) const {
  const std::size_t last = expected_challenge_.size() - 1;
  std::uint32_t wrong = (challenge[last] ^ expected_challenge_[last]) & last_word_mask_;
  for (std::size_t word = 0; word < last; ++word)
    wrong |= challenge[word] ^ expected_challenge_[word];
  return wrong == 0;
}

bool FabricStandIn::evaluate(const Controls& controls,
                             std::span<const std::uint32_t, kWords> challenge,
                             std::span<std::uint32_t, kWords> response) {
  if (evaluation_ == 0) begin_series();
  if (controls != expected_ || !is_expected(challenge)) {
    throw Failure("the RTL drove its fabric otherwise than requested; check rtl/measure");
  }

  if (batch_left_ == 0) fetch();
  const std::size_t response_bytes = bytes_for(puf_.response_bits);
  to_wires(ByteSpan(batch_).subspan(batch_at_, response_bytes), response);
  batch_at_ += response_bytes;
  --batch_left_;

  if (++evaluation_ == series_length_) {
    evaluation_ = 0;
    if (++delay_ == request_.delays.size()) {
      delay_ = 0;
      ++challenge_;
    }
  }
  // The physics says how many did not settle, not which; the RTL only counts them.
  if (unsettled_left_ == 0) return true;
  --unsettled_left_;
  return false;
}

void FabricStandIn::begin_series() {
  if (challenge_ >= request_.count) {
    throw Failure("the RTL ran more evaluations than requested; check rtl/measure");
  }
  const std::size_t challenge_bytes = bytes_for(puf_.challenge_bits);
  to_wires(request_.challenges.subspan(challenge_ * challenge_bytes, challenge_bytes),
           expected_challenge_);
  expected_.tap = std::max(request_.delays[delay_], 1U) - 1;
}

// Each vote is asked for as a round of one vote, so a batch lies in the order of the launches.
void FabricStandIn::fetch() {
  const std::size_t challenge_bytes = bytes_for(puf_.challenge_bits);
  const std::size_t response_bytes = bytes_for(puf_.response_bits);
  const std::size_t most_a_tap = kBatchBytesATap / response_bytes;
  Query query{.count = 1,
              .delays = request_.delays,
              .rounds = static_cast<std::uint32_t>(series_length_),
              .first_chain = request_.first_chain,
              .settle_cycles = run_cycles_,
              .tuning = request_.tuning,
              .noise_seed = noise_seed_,
              .first_index = request_.first_index + challenge_};
  if (series_length_ <= most_a_tap) {
    const std::size_t series_bytes = series_length_ * query.delays.size() * response_bytes;
    query.count =
        std::clamp<std::size_t>(std::min(most_a_tap / series_length_, kBatchBytes / series_bytes),
                                1, request_.count - challenge_);
  } else {
    query.delays = query.delays.subspan(delay_, 1);
    query.rounds = std::min(most_a_tap, series_length_ - evaluation_);
    query.noise_seed = derive_seed(noise_seed_, query.delays[0], evaluation_);
  }
  query.challenges =
      request_.challenges.subspan(challenge_ * challenge_bytes, query.count * challenge_bytes);

  const ReadoutLayout layout{query.delays.size(), query.rounds, response_bytes, 0};
  batch_.assign(query.count * layout.challenge_bytes(), 0);
  unsettled_left_ = chip_->measure(query, {layout, batch_});
  batch_left_ = batch_.size() / response_bytes;
  batch_at_ = 0;
}

}  // namespace pufstation::sim
