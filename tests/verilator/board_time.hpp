#pragma once

#include <deque>

#include "host/acquire/pipeline.hpp"
#include "host/base/random.hpp"
#include "proto/wire.hpp"
#include "sim/verilator/pin_board.hpp"
#include "sim/verilator/serial_line.hpp"

namespace pufstation::test {

inline constexpr double kClockHz = 48e6;

// A board at the pace of silicon, behind a link that delays bytes each way. All is in board cycles.
class DistantBoard final : public link::Transport {
 public:
  DistantBoard(std::uint64_t latency_cycles, std::uint64_t& clock)
      : latency_cycles_(latency_cycles), clock_(clock) {}

  void send(ByteSpan bytes) override {
    to_board_.push_back({clock_ + latency_cycles_, {bytes.begin(), bytes.end()}});
  }

  // One USB microframe.
  Activity receive(Bytes& bytes) override {
    for (; is_due(to_board_); to_board_.pop_front()) line_.send(to_board_.front().bytes);
    Bytes sent;
    for (const std::uint64_t end = clock_ + 6000; clock_ < end; ++clock_) {
      pins_ = board_.tick({.rx = line_.drive(pins_.cts_n)});
      line_.sample(pins_.tx, sent);
    }
    to_host_.push_back({clock_ + latency_cycles_, std::move(sent)});
    for (; is_due(to_host_); to_host_.pop_front()) {
      bytes.insert(bytes.end(), to_host_.front().bytes.begin(), to_host_.front().bytes.end());
    }
    return Activity::kWorking;
  }

 private:
  struct Packet {
    std::uint64_t due;
    Bytes bytes;
  };

  bool is_due(const std::deque<Packet>& packets) const {
    return !packets.empty() && packets.front().due <= clock_;
  }

  std::uint64_t latency_cycles_;
  std::uint64_t& clock_;
  sim::PinBoard board_{
      {}, {[](const PufSpec& puf) { return sim::make_chip(puf, {}); }, 1}, sim::Pace::kSilicon};
  sim::SerialLine line_{sim::clocks_per_bit(sim::Pace::kSilicon)};
  sim::OutputPins pins_;
  std::deque<Packet> to_board_;
  std::deque<Packet> to_host_;
};

// The seconds that a board takes over random challenges, driven by the station's own pipeline, from
// the Hello until the host has the last readout.
inline double board_seconds(const Settings& settings, std::size_t count, double latency_seconds) {
  std::uint64_t clock = 0;
  LinkErrors errors;
  acquire::Connection connection(std::make_unique<DistantBoard>(latency_seconds * kClockHz, clock),
                                 errors);
  Bytes session;
  link::append<std::uint32_t>(session, connection.session());
  connection.send(wire::kFrameHello, session);
  std::optional<link::Identity> identity;
  while (!identity) {
    connection.poll([&](const link::Frame& reply) {
      identity = link::decode_identity(reply.payload.subspan(session.size()));
    });
  }

  BitMatrix challenges(count, settings.puf.challenge_bits);
  Random(1).fill(challenges.bytes());
  acquire::Order order = acquire::Order::for_all(settings, {}, challenges);
  std::size_t delivered = 0;
  acquire::Pipeline pipeline(connection, *identity, order, {}, [&](const acquire::Piece& piece) {
    delivered += piece.stretch.count;
  });
  while (!pipeline.finished()) pipeline.turn();
  if (delivered != count || errors.retries != 0) throw Failure("readouts were lost");
  return clock / kClockHz;
}

}  // namespace pufstation::test
