#include "host/daemon/socket.hpp"

#include <fcntl.h>
#include <sys/un.h>
#include <unistd.h>

#include <boost/endian/conversion.hpp>

#include "host/base/error.hpp"

namespace pufstation::daemon {

std::string with_length_prefix(const google::protobuf::MessageLite& message) {
  LengthPrefix prefix{};
  boost::endian::store_big_u32(prefix.data(), message.ByteSizeLong());
  std::string bytes(prefix.begin(), prefix.end());
  message.AppendToString(&bytes);
  return bytes;
}

std::size_t length_in(const LengthPrefix& prefix) {
  return boost::endian::load_big_u32(prefix.data());
}

std::filesystem::path default_socket(const std::filesystem::path& database) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(database)) += ".sock";
}

SocketAddress::SocketAddress(const std::filesystem::path& socket)
    : folder_(::open(socket.parent_path().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)),
      text_(fmt::format("/proc/self/fd/{}/{}", folder_, socket.filename().string())) {
  if (socket.native().size() < sizeof(sockaddr_un::sun_path)) text_ = socket;
  if (text_.size() >= sizeof(sockaddr_un::sun_path)) {
    ::close(folder_);
    throw BadInput("the name {} is too long for a socket; choose another with --socket",
                   socket.filename().string());
  }
}

SocketAddress::~SocketAddress() { ::close(folder_); }

}  // namespace pufstation::daemon
