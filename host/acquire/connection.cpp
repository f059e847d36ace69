#include "host/acquire/connection.hpp"

#include "host/base/random.hpp"

namespace pufstation::acquire {

// Both numbers are random, so that replies left over from an earlier program match nothing.
Connection::Connection(std::unique_ptr<link::Transport> transport, LinkErrors& errors)
    : transport_(std::move(transport)), errors_(errors) {
  const std::uint64_t random = secure_seed();
  session_ = static_cast<std::uint32_t>(random) | 1;
  next_sequence_ = random >> 32;
}

std::uint32_t Connection::send(std::uint8_t type, ByteSpan payload) {
  thread_local Bytes wire;
  wire.clear();
  link::encode_frame({type, next_sequence_, payload}, wire);
  transport_->send(wire);
  return next_sequence_++;
}

Connection::Poll Connection::poll(const std::function<void(const link::Frame&)>& on_frame) {
  thread_local Bytes wire;
  wire.clear();
  const link::Transport::Activity activity = transport_->receive(wire);
  const std::uint64_t overruns = transport_->overruns();
  errors_.overruns += overruns - std::exchange(overruns_seen_, overruns);

  for (ByteSpan unread = wire; !unread.empty();) {
    const std::uint64_t damaged_before = decoder_.damaged_frames();
    const std::optional<link::Frame> frame = decoder_.next(unread);
    errors_.damaged_frames += decoder_.damaged_frames() - damaged_before;
    if (frame) on_frame(*frame);
  }
  return {activity, wire.size()};
}

}  // namespace pufstation::acquire
