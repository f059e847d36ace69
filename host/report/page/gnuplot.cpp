#include "host/report/page/gnuplot.hpp"

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "host/base/error.hpp"
#include "host/base/subprocess.hpp"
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

void run_gnuplot(const fs::path& folder, const Progress& progress) {
  Finished gnuplot = run_subprocess(
      {"gnuplot", "--default-settings", "script"}, [&] { return progress.stop_requested(); },
      folder);
  if (progress.stop_requested()) throw Cancelled();
  if (gnuplot.succeeded) return;
  std::string& log = gnuplot.output;
  log.erase(log.find_last_not_of(" \n") + 1);
  throw Failure(
      "gnuplot failed ({}); it needs space in TMPDIR, and version 5.4 or later with pdfcairo",
      log.empty() ? "it was killed" : printable(log.substr(log.rfind('\n') + 1)));
}

}  // namespace

std::vector<Drawing> draw(std::vector<Figure> figures, Progress& progress) {
  if (figures.empty()) return {};
  progress.begin("drawing figures", 0);
  const TemporaryFolder folder;
  std::ofstream script(folder.path() / "script");
  for (std::size_t index = 0; index < figures.size(); ++index) {
    script << plot_script(figures[index], std::to_string(index));
  }
  if (!script.flush()) throw Failure("the plot script could not be written; check TMPDIR");
  run_gnuplot(folder.path(), progress);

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
