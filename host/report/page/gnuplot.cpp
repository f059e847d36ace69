#include "host/report/page/gnuplot.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/report/page/plot_script.hpp"

namespace pufstation::report {
namespace {

namespace fs = std::filesystem;

class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::string pattern = fs::temp_directory_path() / "pufstation-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) {
      throw Failure("no temporary folder could be made ({}); check TMPDIR", std::strerror(errno));
    }
    path_ = pattern;
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    remove_all(path_, ignored);
  }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

std::string content_of(const fs::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

void run_gnuplot(const fs::path& folder) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "log", O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  std::array<std::string, 3> words = {"gnuplot", "--default-settings", "script"};
  const std::array<char*, 4> arguments = {words[0].data(), words[1].data(), words[2].data()};
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw Failure("gnuplot did not start ({}); install gnuplot-nox", std::strerror(error));
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (status == 0) return;
  std::string log = content_of(folder / "log");
  log.erase(log.find_last_not_of(" \n") + 1);
  throw Failure("gnuplot failed ({}); it must be 5.4 or later, with its pdfcairo terminal",
                printable(log.substr(log.rfind('\n') + 1)));
}

}  // namespace

std::vector<Drawing> draw(std::vector<Figure> figures) {
  if (figures.empty()) return {};
  const TemporaryFolder folder;
  std::ofstream script(folder.path() / "script");
  for (std::size_t index = 0; index < figures.size(); ++index) {
    script << plot_script(figures[index], std::to_string(index));
  }
  if (!script.flush()) throw Failure("the plot script could not be written; check TMPDIR");
  run_gnuplot(folder.path());

  std::vector<Drawing> drawings;
  for (Figure& figure : figures) {
    const std::string stem = folder.path() / std::to_string(drawings.size());
    std::string csv = to_csv(figure);
    drawings.push_back(
        {std::move(figure), content_of(stem + ".svg"), content_of(stem + ".pdf"), std::move(csv)});
  }
  return drawings;
}

}  // namespace pufstation::report
