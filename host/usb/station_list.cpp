#include "host/usb/station_list.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace pufstation::usb {
namespace {

std::vector<std::filesystem::path> configuration_folders() {
  const char* own = std::getenv("XDG_CONFIG_HOME");
  const char* home = std::getenv("HOME");
  if (own != nullptr && *own != '\0') return {"/etc", own};
  if (home != nullptr) return {"/etc", std::filesystem::path(home) / ".config"};
  return {"/etc"};
}

}  // namespace

std::vector<std::string> listed_boards() {
  std::vector<std::string> names;
  for (const std::filesystem::path& folder : configuration_folders()) {
    std::ifstream file(folder / "pufstation/boards");
    for (std::string line; std::getline(file, line);) {
      std::string name;
      if (std::istringstream(line) >> name && !name.starts_with('#')) names.push_back(name);
    }
  }
  return names;
}

}  // namespace pufstation::usb
