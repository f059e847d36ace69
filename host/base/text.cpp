#include "host/base/text.hpp"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <set>

#include "host/base/error.hpp"

namespace pufstation {

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = text.find(separator); end != text.npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::uint64_t parse_count(std::string_view text, std::string_view what, std::uint64_t least,
                          std::uint64_t most) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || value < least || value > most) {
    throw BadInput("{} takes a whole number from {} to {}, not '{}'", what, least, most, text);
  }
  return value;
}

std::vector<std::uint32_t> parse_numbers(std::string_view text, std::string_view what,
                                         std::uint32_t least, std::uint32_t most) {
  std::set<std::uint32_t> numbers;
  for (const std::string_view part : split(text, ',')) {
    const std::size_t dash = part.find('-', 1);
    const std::uint64_t first = parse_count(part.substr(0, dash), what, least, most);
    const std::uint64_t last =
        dash == part.npos ? first : parse_count(part.substr(dash + 1), what, least, most);
    if (last < first) throw BadInput("{} has the range {}; write {}-{}", what, part, last, first);
    for (std::uint64_t number = first; number <= last; ++number) numbers.insert(number);
  }
  return {numbers.begin(), numbers.end()};
}

std::string format_numbers(const std::vector<std::uint32_t>& ascending) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < ascending.size(); first = ++last) {
    while (last + 1 < ascending.size() && ascending[last + 1] == ascending[last] + 1) ++last;
    text += fmt::format("{}{}", text.empty() ? "" : ",", ascending[first]);
    if (last > first) text += fmt::format("-{}", ascending[last]);
  }
  return text;
}

std::string list_some(const std::vector<std::string>& names, std::size_t most) {
  std::string text;
  for (std::size_t index = 0; index < std::min(most, names.size()); ++index) {
    text += (index == 0 ? "" : ", ") + names[index];
  }
  if (names.size() > most) text += fmt::format(" and {} more", names.size() - most);
  return text;
}

std::string printable(std::string_view text) {
  std::string shown = boost::locale::conv::utf_to_utf<char>(text.data(), text.data() + text.size());
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, '?');
  return shown;
}

}  // namespace pufstation
