#include "host/acquire/rack.hpp"

#include <thread>

#include "host/acquire/board.hpp"

namespace pufstation::acquire {
namespace {

const Tuning& tuning_of(const std::vector<Tuning>& tunings, std::size_t board) {
  static const Tuning none;
  return tunings.empty() ? none : tunings.at(board);
}

}  // namespace

template <class Task>
void Rack::on_every_board(Task task) {
  asio::io_context io;
  std::exception_ptr first_error;
  context_->aborted = false;
  context_->last_delivery = Clock::now();
  for (std::size_t index = 0; index < size(); ++index) {
    if (failed(index)) continue;
    asio::co_spawn(io, task(*boards_[index], index), [&](const std::exception_ptr& error) {
      if (error && !context_->aborted.exchange(true)) first_error = error;
    });
  }
  {
    std::vector<std::jthread> others;
    while (others.size() + 1 < std::min<std::size_t>(threads_, size())) {
      others.emplace_back([&] { io.run(); });
    }
    io.run();
  }
  if (first_error) std::rethrow_exception(first_error);
}

Rack::Rack(std::vector<link::Socket> sockets, unsigned threads, Progress& progress,
           RackStatus& status, Patience patience)
    : threads_(threads), context_(new RackContext{patience, progress, status}) {
  status.reset(sockets.size());
  for (link::Socket& socket : sockets) {
    boards_.push_back(std::make_unique<Board>(std::move(socket), size(), *context_));
  }
  on_every_board([](Board& board, std::size_t) { return board.identify(); });
}

Rack::Rack(Rack&&) noexcept = default;
Rack::~Rack() = default;

const link::Socket& Rack::socket(std::size_t board) const { return boards_[board]->socket(); }
const BoardStatus& Rack::status(std::size_t board) const { return boards_[board]->status(); }
const Bytes& Rack::fingerprint(std::size_t board) const { return boards_[board]->fingerprint(); }
bool Rack::failed(std::size_t board) const { return boards_[board]->failed(); }
void Rack::dismiss(std::size_t board, std::string cause) { boards_[board]->fail(std::move(cause)); }

const std::optional<link::Identity>& Rack::identity(std::size_t board) const {
  return boards_[board]->identity();
}

void Rack::take_fingerprints(const PufSpec& puf, const std::vector<Tuning>& tunings) {
  on_every_board([&](Board& board, std::size_t index) {
    return board.take_fingerprint(puf, tuning_of(tunings, index));
  });
}

void Rack::carry_out(std::vector<Order>& orders,
                     const std::function<void(std::size_t, Piece&&)>& sink) {
  on_every_board([&](Board& board, std::size_t index) {
    return board.carry_out(orders.at(index),
                           [&sink, index](Piece&& piece) { sink(index, std::move(piece)); });
  });
}

std::vector<Rack::Measured> Rack::measure(const Settings& settings,
                                          std::span<const BitMatrix> challenges,
                                          const std::vector<Tuning>& tunings) {
  std::vector<Order> orders;
  for (std::size_t board = 0; board < size(); ++board) {
    orders.push_back(Order::for_all(settings, tuning_of(tunings, board),
                                    challenges[challenges.size() == 1 ? 0 : board]));
  }
  std::vector<Measured> measured(size());
  carry_out(orders, [&](std::size_t board, Piece&& piece) {
    measured[board].per_delay.resize(piece.per_delay.size());
    for (std::size_t delay = 0; delay < piece.per_delay.size(); ++delay) {
      measured[board].per_delay[delay].append(piece.per_delay[delay]);
    }
    measured[board].unsettled += piece.unsettled;
    context_->progress.record(piece.readouts());
  });
  for (std::size_t board = 0; board < size(); ++board) {
    if (failed(board)) measured[board] = {};
  }
  return measured;
}

}  // namespace pufstation::acquire
