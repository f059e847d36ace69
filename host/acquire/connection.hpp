#pragma once

#include "host/base/link_errors.hpp"
#include "host/link/frame.hpp"
#include "host/link/transport.hpp"

namespace pufstation::acquire {

// Numbered frames over one opening of a transport.
class Connection {
 public:
  struct Poll {
    link::Transport::Activity activity;
    std::size_t bytes;
  };

  Connection(std::unique_ptr<link::Transport> transport, LinkErrors& errors);

  // What a Hello gives the board to repeat; a board that was reset no longer knows it.
  std::uint32_t session() const { return session_; }
  LinkErrors& errors() { return errors_; }

  // Returns the request's sequence number.
  std::uint32_t send(std::uint8_t type, ByteSpan payload);
  Poll poll(const std::function<void(const link::Frame&)>& on_frame);
  void release_memory() { decoder_.release_memory(); }

 private:
  std::unique_ptr<link::Transport> transport_;
  LinkErrors& errors_;
  link::FrameDecoder decoder_;
  std::uint32_t session_;
  std::uint32_t next_sequence_;
  std::uint64_t overruns_seen_ = 0;
};

}  // namespace pufstation::acquire
