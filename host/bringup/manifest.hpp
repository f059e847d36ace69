#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace pufstation::bringup {

// What the firmware's build says about a bitstream, in the JSON file beside it.
struct Manifest {
  std::string board;
  std::string part;
  std::string image;  // as the loaded image reports it
  std::filesystem::path bitstream;
  std::vector<std::string> loader_args;
};

// From the manifest's path or the bitstream's. Throws BadInput unless the bitstream has the stated
// SHA-256 and the loader's arguments do no more than choose a cable.
Manifest read_manifest(const std::filesystem::path& path);

}  // namespace pufstation::bringup
