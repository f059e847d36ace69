#include "host/acquire/board.hpp"

#include "host/acquire/fingerprint.hpp"
#include "host/acquire/pipeline.hpp"
#include "proto/wire.hpp"

namespace pufstation::acquire {
namespace {

using namespace std::chrono_literals;
using Activity = link::Transport::Activity;

constexpr auto kPollPeriod = 2ms;  // the FTDI chip's latency timer
// With the writer's own wait, this keeps every readout's way to the disk under a second.
constexpr auto kFlushPeriod = 500ms;
constexpr auto kLongestRetryPause = 250ms;
constexpr unsigned kHellos = 6;

asio::awaitable<void> pause(Clock::duration duration) {
  asio::steady_timer timer(co_await asio::this_coro::executor, duration);
  co_await timer.async_wait(asio::use_awaitable);
}

asio::awaitable<void> let_others_run() {
  co_await asio::post(co_await asio::this_coro::executor, asio::use_awaitable);
}

// Wraps what the sink throws, which is the job's trouble and not the board's.
struct SinkFailed {
  std::exception_ptr cause;
};

}  // namespace

Board::Board(link::Socket socket, std::size_t index, RackContext& rack)
    : socket_(std::move(socket)), index_(index), rack_(rack), status_{.serial = socket_.serial} {
  set_state("connecting");
}

void Board::set_state(std::string state, std::string cause) {
  status_.state = std::move(state);
  status_.cause = std::move(cause);
  rack_.status.post(index_, status_);
}

void Board::fail(std::string cause) {
  failed_ = true;
  connection_.reset();
  set_state("failed", std::move(cause));
}

bool Board::is_awaited(Clock::time_point since) const {
  return Clock::now() - since < rack_.patience.absence + 2 * kFlushPeriod;
}

asio::awaitable<void> Board::persist(Attempt attempt, std::function<bool()> may_retry) {
  for (Clock::duration wait = 1ms;;
       wait = std::min<Clock::duration>(2 * wait, kLongestRetryPause)) {
    const std::uint64_t readouts_before = status_.readouts;
    try {
      co_await attempt();
      set_state("ready");
      co_return;
    } catch (const SinkFailed& failure) {
      std::rethrow_exception(failure.cause);
    } catch (const Cancelled&) {
      throw;
    } catch (const link::Disconnected& trouble) {
      connection_.reset();
      set_state("set aside", trouble.what());
    } catch (const Error& error) {
      fail(error.what());
    }
    if (!failed_ && !may_retry()) fail(status_.cause);
    if (failed_) co_return;
    if (rack_.should_stop()) throw Cancelled();
    if (status_.readouts != readouts_before) wait = 1ms;
    co_await pause(wait);
  }
}

asio::awaitable<link::Identity> Board::greet() {
  if (rack_.should_stop()) throw Cancelled();
  Connection& connection = connection_.emplace(socket_.connect(), status_.errors);
  Bytes hello;
  link::append<std::uint32_t>(hello, connection.session());
  std::optional<link::Identity> identity;
  const auto accept = [&](const link::Frame& frame) {
    if (frame.type == wire::kFrameIdentity && frame.payload.size() > hello.size() &&
        std::ranges::equal(frame.payload.first(hello.size()), hello)) {
      identity = link::decode_identity(frame.payload.subspan(hello.size()));
    }
  };
  for (unsigned sent = 0; sent < kHellos; ++sent) {
    connection.send(wire::kFrameHello, hello);
    Clock::time_point deadline = Clock::now() + rack_.patience.silence / 4;
    const Clock::time_point latest = Clock::now() + 2 * rack_.patience.silence;
    for (;;) {
      const Connection::Poll poll = connection.poll(accept);
      if (identity) co_return *identity;
      // The board may still be working off an interrupted program's requests.
      if (poll.bytes > 0) deadline = std::min(latest, Clock::now() + rack_.patience.silence);
      if (poll.activity == Activity::kIdle) break;
      if (rack_.should_stop()) throw Cancelled();
      if (poll.activity == Activity::kWorking) continue;
      if (Clock::now() > deadline) break;
      co_await pause(kPollPeriod);
    }
  }
  throw link::Disconnected(
      "it does not answer, so it may hold no pufstation image; load one with 'pufstation program'");
}

asio::awaitable<void> Board::identify() {
  const Attempt attempt = [this]() -> asio::awaitable<void> {
    identity_ = co_await greet();
    status_.simulated = identity_->simulated;
  };
  // A quick refusal may be a hiccup; a long silence is an answer.
  const std::function<bool()> may_retry = [this, start = Clock::now()] {
    return Clock::now() - start < rack_.patience.silence;
  };
  co_await persist(attempt, may_retry);
}

asio::awaitable<void> Board::rejoin() {
  const link::Identity returned = co_await greet();
  if (returned != *identity_) {
    throw link::Disconnected("it came back with image {} in place of {}; load the first again",
                             returned.image_name(), identity_->image_name());
  }
  if (!fingerprint_.empty()) {
    const Bytes fresh = co_await measure_fingerprint();
    if (!is_same_chip(fingerprint_puf_, fingerprint_, fresh)) {
      throw link::Disconnected("a different chip came back under its name; put the first back");
    }
  }
  ++status_.errors.rejoins;
}

asio::awaitable<void> Board::measure(Order& order, PieceSink sink) {
  while (!order.stretches.empty()) {
    bool delivered = false;
    Pipeline pipeline(*connection_, *identity_, order, rack_.patience, [&](Piece&& piece) {
      delivered = true;
      sink(std::move(piece));
    });
    // A simulated board keeps its thread for a whole block, so that few blocks are open at once.
    for (Clock::time_point flush_at = Clock::now() + kFlushPeriod; !pipeline.finished();) {
      bool is_busy = false;
      try {
        if (rack_.should_stop()) throw Cancelled();
        is_busy = pipeline.turn();
      } catch (const Failure&) {
        pipeline.flush();
        throw;
      }
      if (delivered || Clock::now() >= flush_at) {
        if (!delivered) pipeline.flush();
        delivered = false;
        connection_->release_memory();
        rack_.status.post(index_, status_);
        co_await let_others_run();
        flush_at = Clock::now() + kFlushPeriod;
      } else if (!is_busy) {
        co_await pause(kPollPeriod);
      }
    }
  }
}

asio::awaitable<Bytes> Board::measure_fingerprint() {
  const BitMatrix challenges = fingerprint_challenges(fingerprint_puf_);
  Order order =
      Order::for_all(fingerprint_settings(fingerprint_puf_), fingerprint_tuning_, challenges);
  Readouts readouts;
  const PieceSink keep = [&](Piece&& piece) { readouts.append(piece.per_delay.front()); };
  co_await measure(order, keep);
  co_return make_fingerprint(readouts);
}

asio::awaitable<void> Board::take_fingerprint(const PufSpec& puf, const Tuning& tuning) {
  fingerprint_puf_ = puf;
  fingerprint_tuning_ = tuning;
  fingerprint_.clear();
  const Attempt attempt = [this]() -> asio::awaitable<void> {
    if (!connection_) co_await rejoin();
    fingerprint_ = co_await measure_fingerprint();
  };
  const std::function<bool()> may_retry = [this, start = Clock::now()] {
    return is_awaited(start);
  };
  co_await persist(attempt, may_retry);
}

asio::awaitable<void> Board::carry_out(Order& order, PieceSink sink) {
  const PieceSink deliver = [&](Piece&& piece) {
    status_.readouts += piece.readouts();
    try {
      sink(std::move(piece));
    } catch (...) {
      throw SinkFailed{std::current_exception()};
    }
    rack_.last_delivery = Clock::now();
  };
  const Attempt attempt = [&]() -> asio::awaitable<void> {
    if (!connection_) co_await rejoin();
    set_state("measuring");
    co_await measure(order, deliver);
  };
  const std::function<bool()> may_retry = [this] {
    return !fingerprint_.empty() && is_awaited(rack_.last_delivery);
  };
  co_await persist(attempt, may_retry);
}

}  // namespace pufstation::acquire
