#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "host/base/error.hpp"
#include "host/base/progress.hpp"

namespace pufstation::exchange {

// Bytes that are read once, from first to last.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Fills `buffer` unless the end comes first, and returns the bytes read.
  virtual std::size_t read(std::span<char> buffer) = 0;
  // Unknown for a pipe.
  virtual std::optional<std::uint64_t> size() const = 0;
  virtual const std::string& name() const = 0;

  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) const {
    throw BadInput("{}: {}", name(), fmt::format(format, std::forward<Args>(args)...));
  }
};

// A user's file or pipe. Its first bytes tell its kind, whatever it is called.
class InputFile final : public ByteSource {
 public:
  enum class Kind : std::uint8_t { kText, kUtf16Text, kNpy, kZip };

  // `progress` advances by the bytes read.
  explicit InputFile(const std::filesystem::path& path, Progress* progress = nullptr);

  std::size_t read(std::span<char> buffer) override;
  std::optional<std::uint64_t> size() const override { return size_; }
  const std::string& name() const override { return name_; }

  Kind kind() const { return kind_; }
  const std::filesystem::path& path() const { return path_; }
  Progress* progress() const { return progress_; }

 private:
  Kind recognize() const;

  std::filesystem::path path_;
  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
  Progress* progress_;
  std::optional<std::uint64_t> size_;
  std::string peeked_;
  Kind kind_ = Kind::kText;
};

}  // namespace pufstation::exchange
