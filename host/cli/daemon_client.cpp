#include <sys/stat.h>

#include "host/base/asio.hpp"

#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/write.hpp>

#include "host/cli/service.hpp"
#include "host/daemon/socket.hpp"

namespace pufstation::cli {
namespace {

using Protocol = asio::local::stream_protocol;

class DaemonClient final : public Service {
 public:
  explicit DaemonClient(std::filesystem::path path) : path_(std::move(path)) {}

  bool connect() {
    boost::system::error_code error;
    socket_.connect(daemon::SocketAddress(path_).text(), error);
    if (error == asio::error::access_denied) {
      throw Failure("the daemon on {} is another user's; run the command as that user",
                    path_.string());
    }
    return !error;
  }

  bool is_daemon() const override { return true; }

  void start(const api::Request& request) override {
    boost::system::error_code seen_by_next_reply;
    asio::write(socket_, asio::buffer(daemon::with_length_prefix(request)), seen_by_next_reply);
  }

  api::Reply next_reply() override {
    boost::system::error_code error;
    daemon::LengthPrefix prefix{};
    asio::read(socket_, asio::buffer(prefix), error);
    std::string bytes;
    if (!error) asio::read(socket_, asio::dynamic_buffer(bytes, daemon::length_in(prefix)), error);
    api::Reply reply;
    if (error || !reply.ParseFromString(bytes)) {
      throw Failure("lost the daemon on {}; see 'pufstation status' for what became of the job",
                    path_.string());
    }
    job_ = reply.job().id();
    return reply;
  }

  void request_stop() override {
    api::CancelRequest cancel;
    cancel.set_job(job_);
    api::Request request;
    request.mutable_command()->PackFrom(cancel);
    DaemonClient second(path_);
    if (!second.connect()) return;
    second.start(request);
    second.next_reply();
  }

 private:
  std::filesystem::path path_;
  asio::io_context io_;
  Protocol::socket socket_{io_};
  std::uint64_t job_ = 0;
};

std::optional<uid_t> owner_of(const std::filesystem::path& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
  return status.st_uid;
}

}  // namespace

std::unique_ptr<Service> connect_to_daemon(const std::filesystem::path& socket,
                                           const std::filesystem::path& database) {
  // In a shared folder such as /tmp, a stranger could have planted the socket.
  const std::optional<uid_t> owner = owner_of(socket);
  if (!owner || (owner != ::geteuid() && owner != 0U && owner != owner_of(database)))
    return nullptr;
  auto client = std::make_unique<DaemonClient>(socket);
  if (!client->connect()) return nullptr;
  return client;
}

}  // namespace pufstation::cli
