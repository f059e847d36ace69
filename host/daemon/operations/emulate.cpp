#include <google/protobuf/text_format.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <fstream>

#include "host/daemon/board_choice.hpp"
#include "host/daemon/operation.hpp"
#include "proto/hardware.pb.h"
#include "sim/physics/catalog.hpp"

namespace pufstation::daemon {
namespace {

// The words after "--" exactly as they were typed: the flag parser takes "[ -f x ]" for a list.
std::vector<std::string> typed_command(const api::EmulateRequest& request) {
  std::ifstream words("/proc/self/cmdline");
  std::string word;
  while (std::getline(words, word, '\0') && word != "--") {
  }
  std::vector<std::string> command;
  while (std::getline(words, word, '\0')) command.push_back(word);
  if (request.command_size() > 0 && (command.empty() || command.front() != request.command(0))) {
    throw BadInput("put -- before the command, as in 'emulate --count 2 -- pufstation boards'");
  }
  return command;
}

void append_to_variable(const char* name, std::string_view item) {
  const char* old = std::getenv(name);
  setenv(name, (old == nullptr ? std::string(item) : fmt::format("{}:{}", old, item)).c_str(), 1);
}

void require_image(const api::EmulateRequest& request, Call& call) {
  const PufSpec puf = sim::specify_puf(request.puf(), {});
  api::BoardChoice one;
  one.set_boards("verilator:1");
  if (open_rack(one, puf, call).identity(0).value().find(puf.fabric) == nullptr) {
    throw BadInput("no image holds {}; measure it with --boards model:COUNT", puf.name);
  }
}

// Replaces this process with the emulator (sim/emulator/main.cpp), which stands beside it.
api::EmulateResult emulate(const api::EmulateRequest& request, Call& call) {
  require_image(request, call);
  std::vector<std::string> arguments = typed_command(request);
  api::EmulateRequest settings = request;
  settings.clear_command();
  const std::filesystem::path emulator =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("pufstation-emulator");
  arguments.insert(arguments.begin(), {emulator, ""});
  google::protobuf::TextFormat::PrintToString(settings, &arguments[1]);

  append_to_variable("LD_PRELOAD", "libumockdev-preload.so.0");
  // AddressSanitizer would refuse to start behind a preloaded library.
  append_to_variable("ASAN_OPTIONS", "verify_asan_link_order=0");
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(),
                         [](std::string& each) { return each.data(); });
  execv(pointers[0], pointers.data());
  throw Failure("cannot start {} ({}); it must stand beside pufstation, so build or install both",
                emulator.string(), std::strerror(errno));
}

const Operation kOperation(emulate);

}  // namespace
}  // namespace pufstation::daemon
