#pragma once

#include <filesystem>
#include <optional>

namespace pufstation::store {

// Excludes other threads and processes. The kernel releases it if its holder is killed.
class FileLock {
 public:
  static FileLock wait_for(const std::filesystem::path& path);
  static std::optional<FileLock> try_take(const std::filesystem::path& path);

  FileLock(FileLock&& other) noexcept;
  FileLock& operator=(FileLock&&) = delete;
  ~FileLock();

 private:
  FileLock(std::filesystem::path path, int descriptor);
  static std::optional<FileLock> take(const std::filesystem::path& path, int operation);

  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace pufstation::store
