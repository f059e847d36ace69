#pragma once

#include "host/acquire/connection.hpp"
#include "host/acquire/piece_builder.hpp"
#include "host/link/messages.hpp"

namespace pufstation::acquire {

// Keeps a board supplied with requests for an order's first stretch, repeats those that are lost,
// and delivers the readouts in order. It never waits.
class Pipeline {
 public:
  Pipeline(Connection& connection, const link::Identity& identity, Order& order,
           const Patience& patience, PieceSink sink);

  // Sends what fits and reads what has arrived. Returns whether another turn is due at once.
  // Throws Disconnected if the board stalls or was reset, and ProtocolError if it refuses.
  bool turn();
  bool finished() const { return next_ == end_ && window_.empty(); }
  // Delivers the readouts of an unfinished block.
  void flush();

 private:
  struct Request {
    std::size_t first = 0;
    std::size_t count = 0;
    std::uint32_t sequence = 0;
    unsigned attempts = 0;
    Bytes reply;  // kept only if it came before that of an earlier request
  };

  void fill_window();
  void send(Request& request);
  void accept(const link::Frame& frame);
  void retire_first(ByteSpan reply);
  bool is_silent(const Connection::Poll& poll);
  void repeat_all();

  Connection& connection_;
  Order& order_;
  PieceSink sink_;
  link::MeasureRequest template_;
  ReadoutLayout layout_;
  PieceBuilder builder_;
  std::size_t next_;
  std::size_t end_;
  std::size_t request_challenges_;
  std::size_t window_size_;
  std::deque<Request> window_;

  Clock::duration silence_limit_;
  Clock::time_point last_heard_ = Clock::now();
  std::size_t bytes_without_reply_ = 0;
  unsigned silences_ = 0;
};

}  // namespace pufstation::acquire
