#pragma once

#include <atomic>

#include "host/acquire/connection.hpp"
#include "host/acquire/order.hpp"
#include "host/acquire/rack_status.hpp"
#include "host/base/asio.hpp"
#include "host/base/progress.hpp"
#include "host/link/messages.hpp"

namespace pufstation::acquire {

// What the boards of one rack share.
struct RackContext {
  Patience patience;
  Progress& progress;
  RackStatus& status;
  std::atomic<bool> aborted = false;
  std::atomic<Clock::time_point> last_delivery = Clock::now();

  bool should_stop() const { return aborted || progress.stop_requested(); }
};

// One board's life in a job. A board's own trouble ends in fail(), never in an exception.
class Board {
 public:
  Board(link::Socket socket, std::size_t index, RackContext& rack);

  asio::awaitable<void> identify();
  asio::awaitable<void> take_fingerprint(const PufSpec& puf, const Tuning& tuning);
  // Goes on through stalls, resets and unplugging, if a fingerprint can prove the chip the same.
  asio::awaitable<void> carry_out(Order& order, PieceSink sink);
  void fail(std::string cause);

  const link::Socket& socket() const { return socket_; }
  const std::optional<link::Identity>& identity() const { return identity_; }
  const Bytes& fingerprint() const { return fingerprint_; }
  const BoardStatus& status() const { return status_; }
  bool failed() const { return failed_; }

 private:
  using Attempt = std::function<asio::awaitable<void>()>;

  asio::awaitable<void> persist(Attempt attempt, std::function<bool()> may_retry);
  asio::awaitable<link::Identity> greet();
  asio::awaitable<void> rejoin();
  asio::awaitable<void> measure(Order& order, PieceSink sink);
  asio::awaitable<Bytes> measure_fingerprint();
  bool is_awaited(Clock::time_point since) const;
  void set_state(std::string state, std::string cause = {});

  link::Socket socket_;
  std::size_t index_;
  RackContext& rack_;
  BoardStatus status_;
  bool failed_ = false;
  std::optional<Connection> connection_;
  std::optional<link::Identity> identity_;
  PufSpec fingerprint_puf_;
  Tuning fingerprint_tuning_;
  Bytes fingerprint_;
};

}  // namespace pufstation::acquire
