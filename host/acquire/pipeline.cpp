#include "host/acquire/pipeline.hpp"

#include <algorithm>

#include "proto/wire.hpp"

namespace pufstation::acquire {
namespace {

using Activity = link::Transport::Activity;

// A request is large enough to spread its header and fill a model's SIMD lanes, yet takes a board
// only milliseconds, so that little is lost with it.
constexpr std::size_t kRequestEvaluations = 32768;
constexpr std::size_t kRequestBytes = 16384;
constexpr std::size_t kReplyBytes = 131072;
constexpr std::size_t kLaneMultiple = 64;
// Some tens of milliseconds of a real board's work: well above USB's latency.
constexpr std::size_t kWindowBytes = 32768;
constexpr std::size_t kMostInWindow = 32;

constexpr unsigned kMostSilences = 3;
constexpr unsigned kMostAttempts = 20;
constexpr std::size_t kSessionBytes = 4;
constexpr std::size_t kUnsettledBytes = 4;

link::MeasureRequest request_template(const Order& order) {
  link::MeasureRequest request = link::MeasureRequest::from(order.settings, order.tuning);
  request.delays = order.stretches.front().delays;
  return request;
}

std::size_t challenges_per_request(const link::Identity& identity, const Order& order,
                                   const ReadoutLayout& layout) {
  const std::size_t most_bytes =
      std::min<std::size_t>(identity.most_challenge_bytes, kRequestBytes);
  const std::size_t evaluations = order.settings.votes * layout.rounds * layout.delays;
  const std::size_t count =
      std::min({most_bytes / order.challenges->row_bytes(), kRequestEvaluations / evaluations,
                kReplyBytes / layout.challenge_bytes()});
  return count < kLaneMultiple ? std::max<std::size_t>(count, 1) : count - count % kLaneMultiple;
}

// A board says nothing while it takes one readout, which a long settling time makes seconds.
Clock::duration silence_limit(const link::Identity& identity, const Settings& settings,
                              const Patience& patience) {
  const double cycles = static_cast<double>(settings.votes) * settings.settle_cycles;
  const std::chrono::duration<double> readout(identity.clock_hz == 0 ? 0
                                                                     : cycles / identity.clock_hz);
  return (patience.silence + std::chrono::ceil<Clock::duration>(readout)) *
         (identity.simulated ? 10 : 1);
}

}  // namespace

Pipeline::Pipeline(Connection& connection, const link::Identity& identity, Order& order,
                   const Patience& patience, PieceSink sink)
    : connection_(connection),
      order_(order),
      sink_(std::move(sink)),
      template_(request_template(order)),
      layout_(template_.layout(order.settings.puf.response_bits)),
      builder_(order.stretches.front(), layout_, order.settings.puf.response_bits),
      next_(order.stretches.front().first),
      end_(next_ + order.stretches.front().count),
      request_challenges_(challenges_per_request(identity, order, layout_)),
      window_size_(std::clamp<std::size_t>(
          kWindowBytes / (request_challenges_ * order.challenges->row_bytes()), 2, kMostInWindow)),
      silence_limit_(silence_limit(identity, order.settings, patience)) {}

bool Pipeline::turn() {
  fill_window();
  const Connection::Poll poll =
      connection_.poll([this](const link::Frame& frame) { accept(frame); });
  if (is_silent(poll)) repeat_all();
  return poll.activity != Activity::kWaiting;
}

void Pipeline::fill_window() {
  while (next_ < end_ && window_.size() < window_size_) {
    const std::size_t left_in_block = order_.block_challenges - next_ % order_.block_challenges;
    const std::size_t count = std::min({request_challenges_, left_in_block, end_ - next_});
    send(window_.emplace_back(Request{.first = next_, .count = count}));
    next_ += count;
  }
}

void Pipeline::send(Request& request) {
  if (request.attempts++ > 0) ++connection_.errors().retries;
  if (request.attempts > kMostAttempts) {
    throw link::Disconnected("its link damages nearly every frame; check the cable and hub");
  }
  template_.first_index = request.first;
  template_.count = request.count;
  template_.challenges = order_.challenges->bytes(request.first, request.count);
  request.sequence = connection_.send(wire::kFrameMeasure, link::encode_measure(template_));
}

void Pipeline::accept(const link::Frame& frame) {
  const auto answered = std::ranges::find(window_, frame.sequence, &Request::sequence);
  if (answered == window_.end() || !answered->reply.empty()) {
    // A repeated Hello may be answered twice; anything else is a duplicate or came too late.
    if (frame.type != wire::kFrameIdentity) ++connection_.errors().damaged_frames;
    return;
  }
  if (link::load<std::uint32_t>(frame.payload, 0) != connection_.session()) {
    throw link::Disconnected("it was reset; check its power");
  }
  if (frame.type != wire::kFrameReadouts ||
      frame.payload.size() !=
          kSessionBytes + answered->count * layout_.challenge_bytes() + kUnsettledBytes) {
    throw link::ProtocolError(
        "it refused these settings; see what it holds with 'pufstation boards'");
  }
  silences_ = 0;
  bytes_without_reply_ = 0;

  // A board answers in order, so whatever was sent earlier and is still open has been lost.
  for (Request& request : window_) {
    const bool is_earlier = static_cast<std::int32_t>(request.sequence - frame.sequence) < 0;
    if (is_earlier && request.reply.empty()) send(request);
  }
  if (answered != window_.begin()) {
    answered->reply.assign(frame.payload.begin(), frame.payload.end());
    return;
  }
  retire_first(frame.payload);
  while (!window_.empty() && !window_.front().reply.empty()) retire_first(window_.front().reply);
}

void Pipeline::retire_first(ByteSpan reply) {
  const std::size_t table_end = reply.size() - kUnsettledBytes;
  builder_.append(reply.first(table_end).subspan(kSessionBytes),
                  link::load<std::uint32_t>(reply, table_end));
  const std::size_t reached = window_.front().first + window_.front().count;
  window_.pop_front();
  if (reached == end_ || reached % order_.block_challenges == 0) flush();
}

void Pipeline::flush() {
  const std::size_t count = builder_.held().count;
  if (count == 0) return;
  Stretch& rest = order_.stretches.front();
  rest.first += count;
  rest.count -= count;
  if (rest.count == 0) order_.stretches.pop_front();
  sink_(builder_.take());
}

bool Pipeline::is_silent(const Connection::Poll& poll) {
  if (window_.empty()) return false;
  if (poll.bytes == 0 && poll.activity == Activity::kIdle) return true;
  if (poll.bytes == 0 && poll.activity == Activity::kWaiting) {
    return Clock::now() - last_heard_ > silence_limit_;
  }
  last_heard_ = Clock::now();
  // Endless bytes that never form a reply say as little as none.
  bytes_without_reply_ += poll.bytes;
  const std::size_t reply_bytes = request_challenges_ * layout_.challenge_bytes() + 64;
  return bytes_without_reply_ > 4 * window_size_ * reply_bytes;
}

void Pipeline::repeat_all() {
  ++connection_.errors().timeouts;
  if (++silences_ > kMostSilences) {
    throw link::Disconnected("it stopped answering; check its power and cable");
  }
  last_heard_ = Clock::now();
  bytes_without_reply_ = 0;
  for (Request& request : window_) {
    if (request.reply.empty()) send(request);
  }
}

}  // namespace pufstation::acquire
