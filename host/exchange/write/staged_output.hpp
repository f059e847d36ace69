#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

namespace pufstation::exchange {

// Files that appear whole and together, or not at all. They are written into a hidden folder beside
// their destination, which goes away with this object.
class StagedOutput {
 public:
  // Throws BadInput if a destination exists and `overwrite` is false, or cannot be written. Missing
  // folders are made, and removed again unless the files are published.
  StagedOutput(std::vector<std::filesystem::path> destinations, bool overwrite);
  StagedOutput(const StagedOutput&) = delete;
  StagedOutput& operator=(const StagedOutput&) = delete;
  ~StagedOutput();

  // Where to write file `index` for now.
  std::filesystem::path draft(std::size_t index) const;
  const std::vector<std::filesystem::path>& destinations() const { return destinations_; }
  // Returns the bytes in all the files.
  std::uint64_t publish();

 private:
  void make_folders(const std::filesystem::path& folder);
  void clean_up() noexcept;

  std::vector<std::filesystem::path> destinations_;
  bool overwrite_;
  std::vector<std::filesystem::path> made_;  // folders, then files, in the order of their making
  std::filesystem::path stage_;
};

// Throws Failure where a plain stream would fail silently, as on a full disk.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  void write(std::string_view bytes);
  void close();

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
};

}  // namespace pufstation::exchange
