#include "host/exchange/input_file.hpp"

#include <cerrno>
#include <cstring>

#include "host/exchange/names.hpp"

namespace pufstation::exchange {

InputFile::InputFile(const std::filesystem::path& path, Progress* progress)
    : path_(path),
      name_(shown(path.string())),
      stream_(std::fopen(path.c_str(), "rbe"), std::fclose),
      progress_(progress) {
  if (!stream_) refuse("{}; check the path", std::strerror(errno));
  if (is_directory(path)) refuse("this is a folder; name the files in it");
  if (is_regular_file(path)) size_ = file_size(path);
  std::string head(512, '\0');
  head.resize(read(head));
  peeked_ = head;
  kind_ = recognize();
}

std::size_t InputFile::read(std::span<char> buffer) {
  const std::size_t replayed = peeked_.copy(buffer.data(), buffer.size());
  peeked_.erase(0, replayed);
  const std::size_t fresh =
      std::fread(buffer.data() + replayed, 1, buffer.size() - replayed, stream_.get());
  if (std::ferror(stream_.get()) != 0) refuse("{}; check the file", std::strerror(errno));
  if (progress_ != nullptr) progress_->advance(fresh);
  return replayed + fresh;
}

InputFile::Kind InputFile::recognize() const {
  const std::string_view head = peeked_;
  if (head.empty()) refuse("the file is empty; check the program that wrote it");
  if (head.starts_with("\x93NUMPY")) return Kind::kNpy;
  if (head.starts_with("PK\3\4") || head.starts_with("PK\5\6")) return Kind::kZip;
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) return Kind::kUtf16Text;
  if (head.starts_with("\x1F\x8B")) refuse("the file is compressed; unpack it with gunzip");
  if (head.starts_with('\x80')) {
    refuse("a pickle can run code, so it is never read; save the array with numpy.save");
  }
  if (head.find('\0') != head.npos) {
    refuse("this is neither text nor a NumPy file; save the data as CSV, .npy or .npz");
  }
  return Kind::kText;
}

}  // namespace pufstation::exchange
