#include "host/exchange/arrays/archive.hpp"

#include <zip.h>

#include <algorithm>

#include "host/base/text.hpp"
#include "host/exchange/limits.hpp"
#include "host/exchange/names.hpp"

namespace pufstation::exchange {
namespace {

class Member final : public ByteSource {
 public:
  Member(zip_t* zip, std::uint64_t index, std::string name, Progress* progress)
      : name_(std::move(name)),
        stream_(zip_fopen_index(zip, index, 0), zip_fclose),
        progress_(progress) {
    if (!stream_ || zip_stat_index(zip, index, 0, &stat_) != 0) {
      refuse("{}; save the file again with numpy.savez", zip_strerror(zip));
    }
  }

  std::size_t read(std::span<char> buffer) override {
    const std::size_t wanted = std::min<std::uint64_t>(buffer.size(), stat_.size - done_);
    const zip_int64_t got = zip_fread(stream_.get(), buffer.data(), wanted);
    done_ += std::max<zip_int64_t>(got, 0);
    // libzip compares the checksum only when a read meets the end.
    char beyond = 0;
    if (got < 0 || (done_ == stat_.size && zip_fread(stream_.get(), &beyond, 1) != 0)) {
      refuse("the archive is damaged ({}); save or copy it again",
             zip_file_strerror(stream_.get()));
    }
    if (progress_ != nullptr && got > 0) {
      progress_->advance(static_cast<__uint128_t>(got) * stat_.comp_size / stat_.size);
    }
    return got;
  }
  std::optional<std::uint64_t> size() const override { return stat_.size; }
  const std::string& name() const override { return name_; }

 private:
  std::string name_;
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> stream_;
  Progress* progress_;
  zip_stat_t stat_{};
  std::uint64_t done_ = 0;
};

}  // namespace

Archive::Archive(const InputFile& file) : file_(file), zip_(nullptr, zip_discard) {
  if (!file.size()) file.refuse("an archive cannot be read from a pipe; name its file");
  zip_.reset(zip_open(file.path().c_str(), ZIP_RDONLY, nullptr));
  if (!zip_) file.refuse("the archive is damaged or cut short; save or copy it again");

  const std::uint64_t allowed = std::max(kHarmlessExpandedBytes, kMostExpansion * *file.size());
  std::uint64_t expanded = 0;
  for (zip_int64_t index = 0; index < zip_get_num_entries(zip_.get(), 0); ++index) {
    zip_stat_t stat;
    if (zip_stat_index(zip_.get(), index, 0, &stat) != 0) continue;
    if (stat.size > allowed - expanded) {
      file.refuse("the archive would expand to over {} times its size; {}", kMostExpansion,
                  "if the data is real, save it uncompressed with numpy.savez");
    }
    expanded += stat.size;
    const std::string_view name = stat.name;
    if (name.ends_with(".npy")) members_.emplace(name.substr(0, name.size() - 4), index);
  }
  if (members_.empty()) {
    file.refuse("the archive holds no NumPy array; unpack it, or save a workbook as CSV");
  }
}

std::vector<std::string> Archive::names() const {
  std::vector<std::string> names;
  names.reserve(members_.size());
  for (const auto& [name, index] : members_) names.push_back(name);
  return names;
}

Archive::Array Archive::open(const std::string& name) const {
  if (!has(name)) {
    file_.refuse("there is no array '{}', only {}; save it under that name", name,
                 shown(list_some(names())));
  }
  const std::string label = fmt::format("{}, array '{}'", file_.name(), excerpt(name));
  return Array(std::make_unique<Member>(zip_.get(), members_.at(name), label, file_.progress()));
}

}  // namespace pufstation::exchange
