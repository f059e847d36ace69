#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace pufstation {

struct Finished {
  bool succeeded = false;
  std::string output;  // standard output and error together
};

// Runs a program from PATH in `folder`, without a shell, and kills it if `give_up` says so.
Finished run_subprocess(std::vector<std::string> command, const std::function<bool()>& give_up,
                        const std::filesystem::path& folder = ".");

}  // namespace pufstation
