#include "host/exchange/write/staged_output.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "host/base/error.hpp"
#include "host/exchange/names.hpp"

namespace pufstation::exchange {
namespace {

namespace fs = std::filesystem;

void require_free(const fs::path& destination, bool overwrite) {
  std::error_code unreachable;
  const fs::file_status status = symlink_status(destination, unreachable);
  if (!exists(status)) return;
  // Renaming onto a link, such as /dev/stdout, would replace the link itself.
  if (!is_regular_file(status)) {
    throw BadInput("{} is not a plain file; name a file to write", shown(destination.string()));
  }
  if (!overwrite) {
    throw BadInput("{} exists; choose another name, or add --force to replace it",
                   shown(destination.string()));
  }
}

[[noreturn]] void fail_to_write() {
  throw Failure("the output could not be written ({}); free some space or choose another place",
                std::strerror(errno));
}

}  // namespace

StagedOutput::StagedOutput(std::vector<fs::path> destinations, bool overwrite)
    : destinations_(std::move(destinations)), overwrite_(overwrite) {
  for (const fs::path& destination : destinations_) require_free(destination, overwrite);
  try {
    for (const fs::path& destination : destinations_)
      make_folders(absolute(destination).parent_path());
    std::string stage = absolute(destinations_.front()).parent_path() / ".pufstation-XXXXXX";
    if (mkdtemp(stage.data()) == nullptr) throw std::system_error(errno, std::generic_category());
    stage_ = stage;
  } catch (const std::system_error& error) {
    clean_up();
    throw BadInput("{} cannot be written ({}); choose another place",
                   shown(destinations_.front().string()), error.code().message());
  }
}

StagedOutput::~StagedOutput() { clean_up(); }

void StagedOutput::make_folders(const fs::path& folder) {
  if (is_directory(folder)) return;
  make_folders(folder.parent_path());
  if (create_directory(folder)) made_.push_back(folder);
}

void StagedOutput::clean_up() noexcept {
  std::error_code ignored;
  if (!stage_.empty()) remove_all(stage_, ignored);
  for (; !made_.empty(); made_.pop_back()) remove(made_.back(), ignored);
}

fs::path StagedOutput::draft(std::size_t index) const { return stage_ / std::to_string(index); }

std::uint64_t StagedOutput::publish() {
  // A file may have appeared while these were written.
  for (const fs::path& destination : destinations_) require_free(destination, overwrite_);
  std::uint64_t bytes = 0;
  for (std::size_t index = 0; index < destinations_.size(); ++index) {
    bytes += file_size(draft(index));
    // As private as the database: responses are what a PUF's owner must keep secret.
    permissions(draft(index), fs::perms::owner_read | fs::perms::owner_write);
    const bool replaces = exists(destinations_[index]);
    if (std::rename(draft(index).c_str(), destinations_[index].c_str()) != 0) fail_to_write();
    if (!replaces) made_.push_back(destinations_[index]);
  }
  made_.clear();
  return bytes;
}

OutputFile::OutputFile(const fs::path& path)
    : stream_(std::fopen(path.c_str(), "wbe"), std::fclose) {
  if (!stream_) fail_to_write();
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size()) fail_to_write();
}

void OutputFile::close() {
  if (std::fclose(stream_.release()) != 0) fail_to_write();
}

}  // namespace pufstation::exchange
