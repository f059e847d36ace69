#include "host/daemon/server.hpp"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>

#include "host/base/asio.hpp"

#include <boost/asio/detached.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/write.hpp>

#include "host/base/text.hpp"
#include "host/daemon/socket.hpp"
#include "host/store/file_lock.hpp"
#include "proto/command_line.pb.h"

namespace pufstation::daemon {
namespace {

using namespace std::chrono_literals;
using Protocol = asio::local::stream_protocol;
using Clock = std::chrono::steady_clock;

constexpr std::size_t kMostClients = 256;
constexpr auto kClientPatience = 60s;
constexpr auto kReplyPeriod = 200ms;
constexpr auto kWatchPeriod = 50ms;
constexpr auto kFarewell = 2s;

struct Client {
  explicit Client(Protocol::socket accepted)
      : socket(std::move(accepted)), timer(socket.get_executor()) {}

  Protocol::socket socket;
  asio::steady_timer timer;
  // Set while the daemon waits for this client to send or to read.
  std::optional<Clock::time_point> waited_since = Clock::now();
};

asio::awaitable<void> wait(asio::steady_timer& timer, Clock::duration duration) {
  boost::system::error_code woken;
  timer.expires_after(duration);
  co_await timer.async_wait(asio::redirect_error(asio::use_awaitable, woken));
}

asio::awaitable<api::Request> read_request(Client& client) {
  LengthPrefix prefix{};
  co_await asio::async_read(client.socket, asio::buffer(prefix), asio::use_awaitable);
  const std::size_t length = length_in(prefix);
  if (length > kMostRequestBytes) {
    throw BadInput(
        "a request of {} bytes exceeds the limit of {}; its length goes first, as four "
        "big-endian bytes",
        length, kMostRequestBytes);
  }
  std::string bytes;  // grows only as they arrive
  co_await asio::async_read(client.socket, asio::dynamic_buffer(bytes, length),
                            asio::use_awaitable);
  api::Request request;
  if (!request.ParseFromString(bytes)) {
    throw BadInput("that is not a Request message; see proto/station.proto");
  }
  co_return request;
}

asio::awaitable<void> send(Client& client, const api::Reply& reply) {
  const std::string bytes = with_length_prefix(reply);
  client.waited_since = Clock::now();
  co_await asio::async_write(client.socket, asio::buffer(bytes), asio::use_awaitable);
  client.waited_since.reset();
}

// Runs on one thread, and only ever watches jobs, so no client can hold one up.
class Server {
 public:
  Server(Station& station, const Progress& lifetime) : station_(station), lifetime_(lifetime) {
    log_.set_pattern("%Y-%m-%d %H:%M:%S %v");
  }

  std::uint64_t run() {
    const std::filesystem::path& path = station_.options().socket;
    listen(path);
    log_.info("serving {} on {}", station_.options().database.string(), path.string());
    asio::co_spawn(io_, accept_clients(), asio::detached);
    asio::co_spawn(io_, watch(), asio::detached);
    io_.run();
    log_.info("stopped");
    return jobs_started_;
  }

 private:
  void listen(const std::filesystem::path& path) {
    if (std::filesystem::is_socket(path)) std::filesystem::remove(path);  // left by a crash
    acceptor_.open();
    // Linux gives the file the socket's own mode, so it is never open to others.
    ::fchmod(acceptor_.native_handle(), S_IRUSR | S_IWUSR);
    boost::system::error_code error;
    acceptor_.bind(SocketAddress(path).text(), error);
    if (error) {
      throw BadInput("cannot listen on {}: {}; choose another place with --socket", path.string(),
                     error.message());
    }
    acceptor_.listen();
  }

  asio::awaitable<void> accept_clients() {
    asio::steady_timer timer(io_);
    while (acceptor_.is_open()) {
      boost::system::error_code error;
      Protocol::socket socket =
          co_await acceptor_.async_accept(asio::redirect_error(asio::use_awaitable, error));
      if (error) {
        co_await wait(timer, kWatchPeriod);
        continue;
      }
      if (clients_.size() >= kMostClients) drop_slowest_client();
      const auto client = std::make_shared<Client>(std::move(socket));
      clients_.push_back(client);
      asio::co_spawn(io_, attend(client),
                     [this, client](const std::exception_ptr&) { clients_.remove(client); });
    }
  }

  void drop_slowest_client() {
    const auto slowest = std::ranges::min_element(clients_, {}, [](const auto& client) {
      return client->waited_since.value_or(Clock::time_point::max());
    });
    (*slowest)->socket.close();
    clients_.erase(slowest);
  }

  asio::awaitable<void> attend(std::shared_ptr<Client> client) {
    std::shared_ptr<Job> job;
    api::Reply reply;
    try {
      const api::Request request = co_await read_request(*client);
      if (!acceptor_.is_open()) throw Failure("the daemon is stopping; try again");
      job = station_.start(request);
    } catch (const Error&) {
      *reply.mutable_outcome() = outcome_of_current_exception();
    }
    if (!job) {
      co_await send(*client, reply);
      co_return;
    }
    follow(job, client);
    for (reply = job->next_reply(); !reply.has_outcome(); reply = job->next_reply()) {
      co_await send(*client, reply);
      if (!job->is_finished()) co_await wait(client->timer, kReplyPeriod);
    }
    co_await send(*client, reply);
  }

  // Logs name commands and runs, never what a board answered.
  void follow(const std::shared_ptr<Job>& job, const std::weak_ptr<Client>& client) {
    if (job->id() != 0) {
      ++jobs_started_;
      log_.info("job {}: {} {}", job->id(), job->command().name(), printable(job->run_name()));
    }
    // The work guard keeps the loop, and so `this`, alive until the job's thread has posted.
    job->when_finished(
        [this, client, ended = std::weak_ptr(job), guard = asio::make_work_guard(io_)] {
          asio::post(io_, [this, client, ended] {
            if (const auto waiting = client.lock()) waiting->timer.cancel();
            if (const auto finished = ended.lock(); finished && finished->id() != 0) {
              log_.info("job {}: {}", finished->id(), finished->status(false).state());
            }
          });
        });
  }

  void drop_clients_after(Clock::duration patience) {
    for (const std::shared_ptr<Client>& client : clients_) {
      if (client->waited_since && Clock::now() - *client->waited_since > patience) {
        client->socket.close();
      }
    }
  }

  asio::awaitable<void> watch() {
    asio::steady_timer timer(io_);
    while (!lifetime_.stop_requested()) {
      drop_clients_after(kClientPatience);
      co_await wait(timer, kWatchPeriod);
    }
    acceptor_.close();
    std::error_code gone;
    std::filesystem::remove(station_.options().socket, gone);
    for (const std::shared_ptr<Job>& job : station_.jobs()) job->request_stop();
    while (!clients_.empty()) {
      drop_clients_after(kFarewell);
      co_await wait(timer, kWatchPeriod);
    }
  }

  Station& station_;
  const Progress& lifetime_;
  spdlog::logger log_{"daemon", std::make_shared<spdlog::sinks::stderr_sink_st>()};
  asio::io_context io_;
  Protocol::acceptor acceptor_{io_};
  std::list<std::shared_ptr<Client>> clients_;
  std::uint64_t jobs_started_ = 0;
};

}  // namespace

std::uint64_t serve(Station& station, const Progress& lifetime) {
  const std::filesystem::path& socket = station.options().socket;
  const std::optional<store::FileLock> lock = store::FileLock::try_take(socket.string() + ".lock");
  if (!lock) throw Failure("a daemon already serves {}; see 'pufstation status'", socket.string());
  return Server(station, lifetime).run();
}

}  // namespace pufstation::daemon
