#pragma once

#include <string>
#include <vector>

#include "sim/emulator/rack.hpp"

namespace pufstation::emulator {

// A socket in the rack's private folder, through which the emulated command changes the staging.
class StageDoor {
 public:
  explicit StageDoor(Rack& rack);
  StageDoor(const StageDoor&) = delete;
  StageDoor& operator=(const StageDoor&) = delete;
  ~StageDoor();

  // Readable when a request waits.
  int descriptor() const { return socket_; }
  void answer();

 private:
  Rack& rack_;
  int socket_;
};

// From inside an emulation: returns once the stages have taken effect. Throws BadInput.
void request_stages(const std::vector<std::string>& stages);

}  // namespace pufstation::emulator
