#include "host/store/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <utility>

#include "host/base/error.hpp"

namespace pufstation::store {

FileLock::FileLock(std::filesystem::path path, int descriptor)
    : path_(std::move(path)), descriptor_(descriptor) {}

FileLock::FileLock(FileLock&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

FileLock::~FileLock() {
  if (descriptor_ < 0) return;
  ::unlink(path_.c_str());
  ::close(descriptor_);
}

FileLock FileLock::wait_for(const std::filesystem::path& path) { return *take(path, LOCK_EX); }

std::optional<FileLock> FileLock::try_take(const std::filesystem::path& path) {
  return take(path, LOCK_EX | LOCK_NB);
}

std::optional<FileLock> FileLock::take(const std::filesystem::path& path, int operation) {
  while (true) {
    const int descriptor = ::open(path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    const int error = descriptor >= 0 && ::flock(descriptor, operation) == 0 ? 0 : errno;
    struct stat status {};
    // The last holder removes the file, so the one that we locked may be gone.
    if (error == 0 && ::fstat(descriptor, &status) == 0 && status.st_nlink > 0) {
      return FileLock(path, descriptor);
    }
    if (descriptor >= 0) ::close(descriptor);
    if (error == EWOULDBLOCK) return std::nullopt;
    if (error != 0 && error != EINTR) {
      throw BadInput("cannot lock {}: {}; check that its folder exists and can be written",
                     path.string(), std::strerror(error));
    }
  }
}

}  // namespace pufstation::store
