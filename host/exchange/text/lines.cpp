#include "host/exchange/text/lines.hpp"

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>

#include "host/exchange/limits.hpp"

namespace pufstation::exchange {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 17;
constexpr std::size_t kSampleLines = 1000;
constexpr std::size_t kLeastSampleLines = 16;
constexpr std::size_t kSampleBytes = std::size_t{1} << 19;
constexpr std::size_t kMostLinesInCell = 100;

bool is_empty_row(std::string_view text) {
  return std::ranges::all_of(text, [](char letter) {
    return letter == ' ' || letter == '\t' || letter == ',' || letter == ';' || letter == '"';
  });
}

// A quote opens a cell only at the cell's start: the one in `5" wafer` does not.
bool ends_inside_quotes(std::string_view text) {
  bool inside = false;
  for (std::size_t at = text.find('"'); at != text.npos; at = text.find('"', at + 1)) {
    inside = !inside && (at == 0 || std::string_view(",;\t| \"").find(text[at - 1]) != text.npos);
  }
  return inside;
}

}  // namespace

bool is_comment(std::string_view text) {
  if (!text.starts_with('#')) return text.starts_with("//") || text.starts_with("```");
  constexpr std::array kErrors = {"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                  "#NUM!",   "#REF!", "#VALUE!"};
  return std::ranges::none_of(kErrors, [&](const char* error) { return text.starts_with(error); });
}

Lines::Lines(InputFile& file, std::size_t skip) : file_(file) {
  refill();
  if (file.kind() == InputFile::Kind::kUtf16Text) recode_utf16();
  if (buffer_.starts_with("\xEF\xBB\xBF")) start_ = 3;

  Line line;
  while (number_ < skip && read_line(line)) continue;
  std::size_t bytes = 0;
  while (sample_.size() < kSampleLines &&
         (bytes < kSampleBytes || sample_.size() < kLeastSampleLines) && read_record(line)) {
    bytes += line.text.size();
    line.text = sample_text_.emplace_back(line.text);
    sample_.push_back(line);
  }
  if (sample_.empty()) file.refuse("the file holds no data; check the program that wrote it");
}

bool Lines::next(Line& line) {
  if (replayed_ == sample_.size()) return read_record(line);
  line = sample_[replayed_++];
  return true;
}

void Lines::refill() {
  buffer_.erase(0, start_);
  start_ = 0;
  const std::size_t kept = buffer_.size();
  const std::size_t wanted = std::max(kChunkBytes, kept);
  buffer_.resize(kept + wanted);
  const std::size_t got = file_.read(std::span(buffer_).subspan(kept));
  buffer_.resize(kept + got);
  exhausted_ = got < wanted;
  line_feed_ = buffer_.find('\n');
  carriage_return_ = buffer_.find('\r');
  quote_ = buffer_.find('"');
}

// Excel's "Unicode text" and PowerShell's redirection write UTF-16.
void Lines::recode_utf16() {
  while (!exhausted_) {
    if (buffer_.size() > kMostHeldBytes / 8) file_.refuse("too large for UTF-16; save it as UTF-8");
    refill();
  }
  const std::size_t high = buffer_.front() == '\xFE' ? 0 : 1;
  std::u16string units(buffer_.size() / 2, 0);
  for (std::size_t at = 0; at < units.size(); ++at) {
    units[at] = static_cast<std::uint8_t>(buffer_[2 * at + high]) << 8 |
                static_cast<std::uint8_t>(buffer_[2 * at + 1 - high]);
  }
  buffer_ = boost::locale::conv::utf_to_utf<char>(units);
  refill();
}

bool Lines::read_line(Line& line) {
  const auto find_end = [&] {
    if (line_feed_ < start_) line_feed_ = buffer_.find('\n', start_);
    if (carriage_return_ < start_) carriage_return_ = buffer_.find('\r', start_);
    return std::min({line_feed_, carriage_return_, buffer_.size()});
  };
  std::size_t end = find_end();
  // One byte more is needed to tell CR from CR LF.
  for (; end + 1 >= buffer_.size() && !exhausted_; end = find_end()) {
    if (end - start_ >= kMostLineBytes) {
      refuse({.number = number_ + 1}, "the line is over {} MiB long; save the data as .npy",
             kMostLineBytes >> 20);
    }
    refill();
  }
  if (start_ >= buffer_.size()) return false;
  if (quote_ < start_) quote_ = buffer_.find('"', start_);
  line = {std::string_view(buffer_).substr(start_, end - start_), ++number_, quote_ < end};
  start_ = end + (end == carriage_return_ && line_feed_ == end + 1 ? 2 : 1);
  return true;
}

bool Lines::read_record(Line& line) {
  do {
    if (!read_line(line)) return false;
  } while (is_empty_row(line.text));
  if (!line.has_quotes || is_comment(line.text) || !ends_inside_quotes(line.text)) return true;

  joined_ = line.text;
  for (Line more; ends_inside_quotes(joined_); joined_.append("\n").append(more.text)) {
    if (number_ - line.number > kMostLinesInCell || !read_line(more)) {
      refuse(line, "a quote is never closed; correct the line");
    }
  }
  line.text = joined_;
  return true;
}

}  // namespace pufstation::exchange
