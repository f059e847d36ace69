#pragma once

#include <deque>
#include <vector>

#include "host/exchange/input_file.hpp"

namespace pufstation::exchange {

struct Line {
  std::string_view text;
  std::uint64_t number = 0;  // from 1, as an editor counts
  bool has_quotes = false;
};

// The lines of a text file that hold anything, whatever ends them, in constant memory. A line end
// inside a quoted cell does not end its line.
class Lines {
 public:
  Lines(InputFile& file, std::size_t skip);

  // The first lines, from which to learn the layout. Never empty. `next` returns them too.
  std::span<const Line> sample() const { return sample_; }
  // The text of `line` lasts until the next call.
  bool next(Line& line);

  const InputFile& file() const { return file_; }

  template <class... Args>
  [[noreturn]] void refuse(const Line& line, fmt::format_string<Args...> format,
                           Args&&... args) const {
    throw BadInput("{}, line {}: {}", file_.name(), line.number,
                   fmt::format(format, std::forward<Args>(args)...));
  }

 private:
  void refill();
  void recode_utf16();
  bool read_line(Line& line);
  bool read_record(Line& line);

  InputFile& file_;
  std::string buffer_;
  std::size_t start_ = 0;
  // Where each of these next occurs in the buffer, so that no byte is searched twice.
  std::size_t line_feed_ = 0;
  std::size_t carriage_return_ = 0;
  std::size_t quote_ = 0;
  bool exhausted_ = false;
  std::uint64_t number_ = 0;
  std::string joined_;
  std::deque<std::string> sample_text_;
  std::vector<Line> sample_;
  std::size_t replayed_ = 0;
};

// A remark, or the fence of a code block that was copied along; not a spreadsheet's "#N/A".
bool is_comment(std::string_view text);

}  // namespace pufstation::exchange
