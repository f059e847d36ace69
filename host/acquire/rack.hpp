#pragma once

#include <optional>

#include "host/acquire/order.hpp"
#include "host/acquire/rack_status.hpp"
#include "host/base/progress.hpp"
#include "host/link/messages.hpp"
#include "host/link/transport.hpp"

namespace pufstation::acquire {

class Board;
struct RackContext;

// The boards of one job, all driven at once. Each call returns when every board is done or has
// failed; a board that fails stays out of later calls. A requested stop throws Cancelled.
class Rack {
 public:
  // Connects to every board and asks for its identity.
  Rack(std::vector<link::Socket> sockets, unsigned threads, Progress& progress, RackStatus& status,
       Patience patience = {});
  Rack(Rack&&) noexcept;
  ~Rack();

  std::size_t size() const { return boards_.size(); }
  const link::Socket& socket(std::size_t board) const;
  // Unset for a board that never answered.
  const std::optional<link::Identity>& identity(std::size_t board) const;
  // Its `cause` says why a board failed, and what to do.
  const BoardStatus& status(std::size_t board) const;
  bool failed(std::size_t board) const;
  // Leaves a board out of later calls.
  void dismiss(std::size_t board, std::string cause);

  // Only a board with a fingerprint may rejoin after it stalls, resets or is unplugged.
  // `tunings` is empty or has an entry for each board, here and below.
  void take_fingerprints(const PufSpec& puf, const std::vector<Tuning>& tunings = {});
  const Bytes& fingerprint(std::size_t board) const;

  // Takes an order for each board. `sink` is called from several threads, but in order for each
  // board; what it throws ends the call.
  void carry_out(std::vector<Order>& orders, const std::function<void(std::size_t, Piece&&)>& sink);

  struct Measured {
    std::vector<Readouts> per_delay;  // empty if the board failed or had no challenges
    std::uint64_t unsettled = 0;
  };
  // Into memory, and counted as progress. `challenges` has one matrix for all, or one for each.
  std::vector<Measured> measure(const Settings& settings, std::span<const BitMatrix> challenges,
                                const std::vector<Tuning>& tunings = {});

 private:
  template <class Task>
  void on_every_board(Task task);

  unsigned threads_;
  std::unique_ptr<RackContext> context_;
  std::vector<std::unique_ptr<Board>> boards_;
};

}  // namespace pufstation::acquire
