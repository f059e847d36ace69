#pragma once

#include <google/protobuf/message_lite.h>

#include <array>
#include <filesystem>
#include <string>

// What the daemon and its clients agree on.
namespace pufstation::daemon {

inline constexpr std::size_t kMostRequestBytes = std::size_t{4} << 20;

using LengthPrefix = std::array<unsigned char, 4>;

std::string with_length_prefix(const google::protobuf::MessageLite& message);
std::size_t length_in(const LengthPrefix& prefix);

// Beside the database, so that whoever names the one finds the other.
std::filesystem::path default_socket(const std::filesystem::path& database);

// A socket's address holds 107 bytes. This reaches one in a folder of any depth.
class SocketAddress {
 public:
  explicit SocketAddress(const std::filesystem::path& socket);
  SocketAddress(const SocketAddress&) = delete;
  SocketAddress& operator=(const SocketAddress&) = delete;
  ~SocketAddress();

  const std::string& text() const { return text_; }

 private:
  int folder_;
  std::string text_;
};

}  // namespace pufstation::daemon
