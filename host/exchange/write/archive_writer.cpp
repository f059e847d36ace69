#include "host/exchange/write/archive_writer.hpp"

#include <zip.h>

#include <deque>
#include <numeric>

namespace pufstation::exchange {
namespace {

// Feeds one array to libzip, which pulls the bytes when the archive is closed.
class Feed {
 public:
  Feed(const OutputArray& array, std::exception_ptr& failure)
      : array_(array), failure_(failure), piece_(npy_header(array.type, array.shape)) {
    left_ = piece_.size() + std::accumulate(array.shape.begin(), array.shape.end(),
                                            std::uint64_t{array.item_bytes}, std::multiplies<>());
    size_ = left_;
  }

  static zip_int64_t serve(void* self, void* data, zip_uint64_t size, zip_source_cmd_t command) {
    Feed& feed = *static_cast<Feed*>(self);
    switch (command) {
      case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_READABLE;
      case ZIP_SOURCE_STAT:
        static_cast<zip_stat_t*>(data)->size = feed.size_;
        static_cast<zip_stat_t*>(data)->valid |= ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
      case ZIP_SOURCE_READ:
        return feed.read(static_cast<char*>(data), size);
      case ZIP_SOURCE_ERROR: {
        zip_error_t error;
        zip_error_init_with_code(&error, ZIP_ER_READ);
        return zip_error_to_data(&error, data, size);
      }
      default:
        return 0;
    }
  }

 private:
  zip_int64_t read(char* data, std::size_t size) noexcept {
    try {
      for (; used_ == piece_.size() && left_ > 0; used_ = 0) array_.make_piece(pieces_++, piece_);
    } catch (...) {
      failure_ = std::current_exception();  // it must not unwind through libzip
      return -1;
    }
    const std::size_t copied = piece_.copy(data, size, used_);
    used_ += copied;
    left_ -= copied;
    return static_cast<zip_int64_t>(copied);
  }

  const OutputArray& array_;
  std::exception_ptr& failure_;
  std::string piece_;
  std::size_t used_ = 0;
  std::size_t pieces_ = 0;
  std::uint64_t size_ = 0;
  std::uint64_t left_ = 0;
};

}  // namespace

void write_archive(const std::filesystem::path& path, const std::vector<OutputArray>& arrays,
                   Compression compression) {
  std::exception_ptr failure;
  std::deque<Feed> feeds;
  std::unique_ptr<zip_t, void (*)(zip_t*)> zip(zip_open(path.c_str(), ZIP_CREATE, nullptr),
                                               zip_discard);
  const auto require = [&](bool done) {
    if (done) return;
    if (failure) std::rethrow_exception(failure);
    throw Failure("the archive could not be written ({}); free some space or choose another place",
                  zip ? zip_strerror(zip.get()) : "it did not open");
  };
  require(zip != nullptr);
  const bool deflate = compression == Compression::kDeflate;
  for (const OutputArray& array : arrays) {
    zip_source_t* source =
        zip_source_function(zip.get(), Feed::serve, &feeds.emplace_back(array, failure));
    const zip_int64_t index = zip_file_add(zip.get(), (array.name + ".npy").c_str(), source, 0);
    require(index >= 0 &&
            zip_set_file_compression(zip.get(), index, deflate ? ZIP_CM_DEFLATE : ZIP_CM_STORE,
                                     deflate ? 1 : 0) == 0);
  }
  require(zip_close(zip.get()) == 0);
  static_cast<void>(zip.release());  // closing freed it
}

}  // namespace pufstation::exchange
