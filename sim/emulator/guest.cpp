#include "sim/emulator/guest.hpp"

#include <glib.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "host/base/error.hpp"
#include "host/base/text.hpp"

namespace pufstation::emulator {
namespace {

sigset_t handled_signals() {
  sigset_t set;
  sigemptyset(&set);
  for (const int number : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM}) sigaddset(&set, number);
  return set;
}

int take_over_signals() {
  const sigset_t set = handled_signals();
  std::signal(SIGCHLD, SIG_DFL);  // if it were ignored, the exit status would be lost
  sigprocmask(SIG_BLOCK, &set, nullptr);
  return signalfd(-1, &set, SFD_CLOEXEC);
}

// Between fork and exec.
void prepare_child(gpointer obey_permissions) {
  const sigset_t set = handled_signals();
  sigprocmask(SIG_UNBLOCK, &set, nullptr);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (*static_cast<bool*>(obey_permissions)) prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
}

}  // namespace

Guest::Guest() : signals_(take_over_signals()) {}

Guest::~Guest() { close(signals_); }

void Guest::start(char** arguments, bool obey_permissions) {
  const auto flags =
      static_cast<GSpawnFlags>(G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                               G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN);
  if (g_spawn_async(nullptr, arguments, nullptr, flags, prepare_child, &obey_permissions, &process_,
                    nullptr) == FALSE) {
    throw BadInput("cannot run '{}'; check its name and that it is executable",
                   printable(arguments[0]));
  }
}

std::optional<int> Guest::handle_signal() const {
  signalfd_siginfo signal{};
  if (read(signals_, &signal, sizeof signal) != sizeof signal) return std::nullopt;
  // The terminal has sent Ctrl-C to the command as well.
  const bool from_terminal = signal.ssi_code == SI_KERNEL && signal.ssi_signo != SIGHUP;
  if (signal.ssi_signo != SIGCHLD && !from_terminal) kill(process_, signal.ssi_signo);
  int status = 0;
  if (waitpid(process_, &status, WNOHANG) != process_) return std::nullopt;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace pufstation::emulator
