#include "host/base/subprocess.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <memory>
#include <thread>

#include "host/base/error.hpp"

namespace pufstation {
namespace {

constexpr auto kPollPeriod = std::chrono::milliseconds(10);

pid_t spawn(std::vector<std::string>& command, int output, const std::filesystem::path& folder) {
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t at = 0; at < command.size(); ++at) arguments[at] = command[at].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  pid_t process = 0;
  const int error =
      posix_spawnp(&process, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw Failure("cannot run {} ({}); install it, or add its folder to PATH", command[0],
                  std::strerror(error));
  }
  return process;
}

}  // namespace

Finished run_subprocess(std::vector<std::string> command, const std::function<bool()>& give_up,
                        const std::filesystem::path& folder) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> output(std::tmpfile(), std::fclose);
  if (!output) throw Failure("cannot make a temporary file; free some space in /tmp");
  const pid_t process = spawn(command, fileno(output.get()), folder);
  int status = 0;
  while (waitpid(process, &status, WNOHANG) == 0) {
    if (give_up()) kill(process, SIGKILL);
    std::this_thread::sleep_for(kPollPeriod);
  }
  Finished finished{.succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0};
  std::rewind(output.get());
  for (int letter = 0; (letter = std::fgetc(output.get())) != EOF;) {
    finished.output.push_back(static_cast<char>(letter));
  }
  return finished;
}

}  // namespace pufstation
