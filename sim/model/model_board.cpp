#include "sim/model/model_board.hpp"

#include <algorithm>

#include "host/base/random.hpp"
#include "host/link/frame.hpp"
#include "host/link/messages.hpp"
#include "proto/wire.hpp"
#include "sim/physics/catalog.hpp"

namespace pufstation::sim {
namespace {

constexpr std::uint8_t kTuningRange = 31;

link::Identity identity_of(const PufSpec& puf) {
  link::Identity identity{.simulated = true,
                          .image = derive_seed(kPhysicsVersion, puf.fabric, puf.variant,
                                               puf.challenge_bits, seed_from_text(puf.shape)),
                          .most_challenge_bytes = UINT16_MAX,
                          .most_votes = UINT16_MAX};
  if (puf.name.empty()) return identity;
  identity.fabrics = {
      {.id = puf.fabric,
       .variant = puf.variant,
       .challenge_bits = static_cast<std::uint16_t>(puf.challenge_bits),
       .response_bits = static_cast<std::uint16_t>(puf.response_bits),
       .chains = UINT8_MAX,
       .taps = static_cast<std::uint8_t>(puf.taps),
       .tuning_range = puf.fabric == wire::kFabricArbiter ? kTuningRange : std::uint8_t{0}}};
  return identity;
}

class ModelBoard final : public link::Transport {
 public:
  ModelBoard(PufSpec puf, const ChipConditions& conditions, std::uint64_t noise_seed)
      : puf_(std::move(puf)), conditions_(conditions), noise_seed_(noise_seed) {}

  void send(ByteSpan bytes) override { inbox_.insert(inbox_.end(), bytes.begin(), bytes.end()); }

  Activity receive(Bytes& bytes) override {
    ByteSpan unread = inbox_;
    if (const std::optional<link::Frame> request = decoder_.next(unread)) {
      Bytes reply;
      const std::uint8_t type = answer(*request, reply);
      link::encode_frame({type, request->sequence, reply}, bytes);
    }
    inbox_.erase(inbox_.begin(), inbox_.end() - std::ssize(unread));
    return inbox_.empty() ? Activity::kIdle : Activity::kWorking;
  }

 private:
  std::uint8_t answer(const link::Frame& request, Bytes& reply) {
    const bool is_hello = request.type == wire::kFrameHello && request.payload.size() == 4;
    if (is_hello) session_ = link::load<std::uint32_t>(request.payload, 0);
    link::append<std::uint32_t>(reply, session_);
    if (is_hello) {
      link::append_identity(identity_of(puf_), reply);
      return wire::kFrameIdentity;
    }
    if (request.type != wire::kFrameMeasure) return refuse(wire::kRefusedUnknownFrame, reply);
    if (request.payload.size() < wire::kMeasureHeaderBytes) {
      return refuse(wire::kRefusedBadSettings, reply);
    }
    const link::MeasureRequest wanted = link::decode_measure(request.payload);
    if (puf_.name.empty() || wanted.fabric != puf_.fabric) {
      return refuse(wire::kRefusedUnknownFabric, reply);
    }
    if (!is_sound(wanted)) return refuse(wire::kRefusedBadSettings, reply);
    measure(wanted, reply);
    return wire::kFrameReadouts;
  }

  static std::uint8_t refuse(std::uint8_t reason, Bytes& reply) {
    reply.push_back(reason);
    return wire::kFrameRefused;
  }

  bool is_sound(const link::MeasureRequest& wanted) const {
    const bool has_taps = wanted.delays.back() != 0;
    const std::size_t reply_bytes = wanted.layout(puf_.response_bits).offset(wanted.count, 0, 0);
    return wanted.votes > 0 && wanted.rounds > 0 && wanted.chains > 0 && wanted.count > 0 &&
           wanted.count_bytes <= 4 && has_taps == (puf_.taps > 0) &&
           wanted.delays.back() <= puf_.taps && reply_bytes < link::kMostFrameBytes &&
           wanted.challenges.size() == wanted.count * bytes_for(puf_.challenge_bits);
  }

  void measure(const link::MeasureRequest& wanted, Bytes& reply) {
    if (chip_ == nullptr || puf_.chains != wanted.chains) {
      puf_.chains = wanted.chains;
      chip_ = make_chip(puf_, conditions_);
    }
    const ReadoutLayout layout = wanted.layout(puf_.response_bits);
    const std::size_t start = reply.size();
    const std::size_t table_bytes = wanted.count * layout.challenge_bytes();
    reply.resize(start + table_bytes + sizeof(std::uint32_t));
    const Query query{.challenges = wanted.challenges,
                      .count = wanted.count,
                      .delays = wanted.delays,
                      .votes = wanted.votes,
                      .rounds = wanted.rounds,
                      .first_chain = wanted.first_chain,
                      .settle_cycles = wanted.settle_cycles,
                      .tuning = wanted.tuning,
                      .noise_seed = noise_seed_,
                      .first_index = wanted.first_index};
    const std::uint32_t unsettled =
        chip_->measure(query, {layout, std::span(reply).subspan(start, table_bytes)});
    link::store<std::uint32_t>(reply, start + table_bytes, unsettled);
  }

  PufSpec puf_;
  ChipConditions conditions_;
  std::uint64_t noise_seed_;
  std::unique_ptr<Chip> chip_;
  std::uint32_t session_ = 0;
  Bytes inbox_;
  link::FrameDecoder decoder_;
};

}  // namespace

std::unique_ptr<link::Transport> make_model_board(const PufSpec& puf,
                                                  const ChipConditions& conditions,
                                                  std::uint64_t noise_seed) {
  return std::make_unique<ModelBoard>(puf, conditions, noise_seed);
}

}  // namespace pufstation::sim
