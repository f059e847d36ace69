#pragma once

#include <sys/types.h>

#include <optional>

namespace pufstation::emulator {

// The command that runs in the emulation. It gets the signals that are sent to the emulator, and
// does not outlive it.
class Guest {
 public:
  // Takes over the process's signals, so it must be made before any thread.
  Guest();
  Guest(const Guest&) = delete;
  Guest& operator=(const Guest&) = delete;
  ~Guest();

  // With `obey_permissions`, not even root may open a file that its mode forbids.
  void start(char** arguments, bool obey_permissions);

  // Readable when a signal waits.
  int descriptor() const { return signals_; }
  // Returns the command's exit status, as a shell would give it, once it has ended.
  std::optional<int> handle_signal() const;

 private:
  int signals_;
  pid_t process_ = 0;
};

}  // namespace pufstation::emulator
