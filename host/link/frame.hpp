#pragma once

#include <optional>

#include "host/bits/bit_matrix.hpp"

namespace pufstation::link {

inline constexpr std::size_t kMostFrameBytes = std::size_t{4} << 20;

struct Frame {
  std::uint8_t type = 0;
  std::uint32_t sequence = 0;
  ByteSpan payload;
};

// Appends the frame to `wire`: delimited, escaped and with its CRC.
void encode_frame(const Frame& frame, Bytes& wire);

// Finds the intact frames in a byte stream. Damage costs only the frames that it touches.
class FrameDecoder {
 public:
  // Consumes `wire` up to the end of the next intact frame, whose payload is valid until the next
  // call, or consumes all of it and keeps the unfinished part.
  std::optional<Frame> next(ByteSpan& wire);

  // For a board that now waits its turn among thousands.
  void release_memory() {
    escaped_.shrink_to_fit();
    body_ = Bytes();
  }

  std::uint64_t damaged_frames() const { return damaged_frames_; }

 private:
  void keep(ByteSpan piece);
  std::optional<Frame> finish();

  Bytes escaped_;
  Bytes body_;
  bool overlong_ = false;
  std::uint64_t damaged_frames_ = 0;
};

}  // namespace pufstation::link
