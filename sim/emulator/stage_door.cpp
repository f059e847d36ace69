#include "sim/emulator/stage_door.hpp"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "host/base/text.hpp"

// A request is one datagram with a stage a line. The reply is empty, or says what was wrong.
namespace pufstation::emulator {
namespace {

constexpr std::size_t kMostMessageBytes = 65536;
constexpr timeval kPatience = {.tv_sec = 30};

sockaddr_un address_in(const std::filesystem::path& folder) {
  sockaddr_un address{.sun_family = AF_UNIX};
  g_strlcpy(address.sun_path, (folder / "stage").c_str(), sizeof address.sun_path);
  return address;
}

sockaddr* generic(sockaddr_un& address) { return reinterpret_cast<sockaddr*>(&address); }

}  // namespace

StageDoor::StageDoor(Rack& rack)
    : rack_(rack), socket_(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0)) {
  sockaddr_un address = address_in(rack.folder());
  if (bind(socket_, generic(address), sizeof address) != 0) {
    throw Failure("cannot listen on {} ({}); set TMPDIR to a short path",
                  std::string_view(address.sun_path), std::strerror(errno));
  }
}

StageDoor::~StageDoor() { close(socket_); }

void StageDoor::answer() {
  std::string request(kMostMessageBytes, '\0');
  sockaddr_un sender{};
  socklen_t sender_size = sizeof sender;
  request.resize(std::max<ssize_t>(
      0, recvfrom(socket_, request.data(), request.size(), 0, generic(sender), &sender_size)));
  std::string reply;
  try {
    std::vector<Staging> stagings = rack_.stagings();
    for (const std::string_view stage : split(request, '\n')) apply_stage(stage, stagings);
    rack_.restage(stagings);
  } catch (const BadInput& error) {
    reply = error.what();
  }
  sendto(socket_, reply.data(), reply.size(), MSG_DONTWAIT, generic(sender), sender_size);
}

void request_stages(const std::vector<std::string>& stages) {
  const char* folder = std::getenv("UMOCKDEV_DIR");
  if (folder == nullptr || stages.empty()) {
    throw BadInput("no command to run; give one after --, as in 'emulate -- pufstation boards'");
  }
  const int descriptor = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &kPatience, sizeof kPatience);
  sockaddr_un unnamed{.sun_family = AF_UNIX};  // the kernel picks an address for the reply
  sockaddr_un door = address_in(folder);
  const std::string request = fmt::to_string(fmt::join(stages, "\n"));
  std::string reply(kMostMessageBytes, '\0');
  const bool sent =
      bind(descriptor, generic(unnamed), sizeof unnamed.sun_family) == 0 &&
      sendto(descriptor, request.data(), request.size(), 0, generic(door), sizeof door) >= 0;
  const ssize_t size = sent ? recv(descriptor, reply.data(), reply.size(), 0) : -1;
  close(descriptor);
  if (size < 0) throw Failure("the emulation does not answer; start one with 'emulate -- COMMAND'");
  if (size > 0) throw BadInput("{}", reply.substr(0, size));
}

}  // namespace pufstation::emulator
