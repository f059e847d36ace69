#pragma once

#include <map>

#include "host/exchange/arrays/npy.hpp"

struct zip;

namespace pufstation::exchange {

// The arrays of a .npz file. One that would expand out of all proportion is refused unopened.
class Archive {
 public:
  // An array, open for reading. It must not outlive its archive.
  class Array {
   public:
    explicit Array(std::unique_ptr<ByteSource> source)
        : source_(std::move(source)), reader_(*source_) {}
    NpyReader& operator*() { return reader_; }
    NpyReader* operator->() { return &reader_; }

   private:
    std::unique_ptr<ByteSource> source_;
    NpyReader reader_;
  };

  explicit Archive(const InputFile& file);

  bool has(const std::string& name) const { return members_.contains(name); }
  std::vector<std::string> names() const;
  Array open(const std::string& name) const;
  const InputFile& file() const { return file_; }

 private:
  const InputFile& file_;
  std::unique_ptr<zip, void (*)(zip*)> zip_;
  std::map<std::string, std::uint64_t> members_;
};

}  // namespace pufstation::exchange
