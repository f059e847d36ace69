#pragma once

#include <deque>

#include "host/bits/bit_matrix.hpp"

namespace pufstation::sim {

// The host's end of a board's UART: 8N1, obeying CTS#. Call drive() and sample() once a cycle.
class SerialLine {
 public:
  explicit SerialLine(unsigned clocks_per_bit) : clocks_per_bit_(clocks_per_bit) {}

  void send(ByteSpan bytes) { outbox_.insert(outbox_.end(), bytes.begin(), bytes.end()); }

  // The level for the board's RX pin.
  bool drive(bool cts_n) {
    if (drive_wait_ > 0) --drive_wait_;
    if (drive_wait_ == 0) {
      driven_bits_ >>= 1;
      if (driven_bits_ == 0 && !cts_n && !outbox_.empty()) {
        driven_bits_ = kStopBit | outbox_.front() << 1;
        outbox_.pop_front();
      }
      if (driven_bits_ != 0) drive_wait_ = clocks_per_bit_;
    }
    return driven_bits_ == 0 || (driven_bits_ & 1) != 0;
  }

  // Watches the board's TX pin, and appends each whole character.
  void sample(bool tx, Bytes& received) {
    if (sampled_count_ == kBetweenCharacters) {
      if (tx) return;
      sampled_count_ = sampled_bits_ = 0;
      sample_wait_ = clocks_per_bit_ / 2;
    }
    if (sample_wait_-- > 0) return;
    sample_wait_ = clocks_per_bit_ - 1;
    sampled_bits_ |= unsigned{tx} << sampled_count_++;
    if ((sampled_bits_ & kStopBit) != 0) received.push_back(sampled_bits_ >> 1);
  }

  bool idle() const {
    return outbox_.empty() && driven_bits_ == 0 && sampled_count_ == kBetweenCharacters;
  }

 private:
  static constexpr unsigned kStopBit = 1U << 9;
  static constexpr unsigned kBetweenCharacters = 10;

  unsigned clocks_per_bit_;
  std::deque<std::uint8_t> outbox_;
  unsigned driven_bits_ = 0;  // the lowest is on the wire
  unsigned drive_wait_ = 0;
  unsigned sampled_bits_ = 0;
  unsigned sampled_count_ = kBetweenCharacters;
  unsigned sample_wait_ = 0;
};

}  // namespace pufstation::sim
