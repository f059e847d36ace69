#pragma once

#include <gtest/gtest.h>

#include "host/base/random.hpp"
#include "host/link/frame.hpp"
#include "host/link/messages.hpp"
#include "host/link/transport.hpp"
#include "proto/wire.hpp"

// Requests and replies without the acquisition layer, which would retry and so hide a fault.
namespace pufstation::test {

struct Reply {
  std::uint8_t type = 0;
  std::uint32_t sequence = 0;
  std::uint32_t session = 0;
  Bytes body;

  bool operator==(const Reply&) const = default;
};

inline Bytes frame(std::uint8_t type, std::uint32_t sequence, const Bytes& payload) {
  Bytes wire;
  link::encode_frame({type, sequence, payload}, wire);
  return wire;
}

inline Bytes hello(std::uint32_t sequence, std::uint32_t session) {
  Bytes payload;
  link::append<std::uint32_t>(payload, session);
  return frame(wire::kFrameHello, sequence, payload);
}

inline Bytes random_bytes(std::size_t count, std::uint64_t seed) {
  Bytes bytes(count);
  Random(seed).fill(bytes);
  return bytes;
}

// A Measure frame for `count` random challenges, which depend on the sequence number alone.
inline Bytes measure(std::uint32_t sequence, const Settings& settings, std::uint16_t count,
                     const Tuning& tuning = {}) {
  const Bytes challenges = random_bytes(count * bytes_for(settings.puf.challenge_bits), sequence);
  link::MeasureRequest request = link::MeasureRequest::from(settings, tuning);
  request.first_index = sequence * 10'000;
  request.count = count;
  request.challenges = challenges;
  return frame(wire::kFrameMeasure, sequence, link::encode_measure(request));
}

inline std::vector<Reply> replies_in(ByteSpan wire) {
  link::FrameDecoder decoder;
  std::vector<Reply> replies;
  while (const std::optional<link::Frame> reply = decoder.next(wire)) {
    ByteSpan body = reply->payload;
    const auto session = link::take<std::uint32_t>(body);
    replies.push_back({reply->type, reply->sequence, session, {body.begin(), body.end()}});
  }
  EXPECT_EQ(decoder.damaged_frames(), 0U);
  return replies;
}

inline std::vector<Reply> exchange(link::Transport& board, const Bytes& requests) {
  board.send(requests);
  Bytes wire;
  while (board.receive(wire) != link::Transport::Activity::kIdle) {
  }
  return replies_in(wire);
}

inline Reply ask(link::Transport& board, const Bytes& request) {
  const std::vector<Reply> replies = test::exchange(board, request);
  EXPECT_EQ(replies.size(), 1U);
  return replies.at(0);
}

inline Bytes operator+(Bytes first, const Bytes& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace pufstation::test
