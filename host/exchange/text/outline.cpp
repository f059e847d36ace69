#include "host/exchange/text/outline.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>

#include "host/exchange/names.hpp"
#include "host/exchange/text/bit_decoder.hpp"
#include "host/exchange/text/column_names.hpp"

namespace pufstation::exchange {
namespace {

constexpr std::array<char, 6> kSeparators = {';', ',', '\t', '|', kBlanks, kNoSeparator};
constexpr std::size_t kMostTitles = 100;

// Lines from the end of the sample: the least likely to be titles.
std::vector<Line> typical_lines(std::span<const Line> sample) {
  const std::size_t wanted =
      std::clamp<std::size_t>(sample.size() / 3, sample.size() > 2 ? 3 : 1, 15);
  std::vector<Line> lines;
  for (auto line = sample.rbegin(); line != sample.rend() && lines.size() < wanted; ++line) {
    const bool is_numbered = line->text.size() > 1 && line->text[0] == '#' &&
                             std::isdigit(static_cast<unsigned char>(line->text[1])) != 0;
    if (is_numbered || !is_comment(line->text)) lines.push_back(*line);
  }
  if (lines.empty()) lines.push_back(sample.back());
  return lines;
}

struct Widths {
  std::size_t filled = 0;  // the commonest count of cells, up to the last that holds anything
  std::size_t widest = 0;
};

Widths widths_of(std::span<const Line> typical, Splitter& splitter) {
  std::map<std::size_t, std::size_t> lines_by_width;
  Widths widths;
  for (const Line& line : typical) {
    const Cells cells = splitter.split(line);
    ++lines_by_width[without_empty_tail(cells).size()];
    widths.widest = std::max(widths.widest, cells.size());
  }
  std::size_t most = 0;
  for (const auto& [width, count] : lines_by_width) {
    if (count >= most) std::tie(widths.filled, most) = std::pair(width, count);
  }
  return widths;
}

// numpy.savetxt writes its header as a comment.
Line uncommented(Line line) {
  if (line.text.starts_with('#')) line.text.remove_prefix(1);
  return line;
}

struct Header {
  std::size_t line = 0;
  std::size_t known_roles = 0;  // 0: none was found
  std::size_t bits_column = 0;
  bool names_pairs = false;
};

Role role_named(std::string_view cell) {
  return cell.empty() || cell.front() < 'A' ? Role::kNone : interpret_name(cell).role;
}

// The columns in which most rows of data hold a name, as in "Challenge: 3F Response: A0".
std::set<std::size_t> label_columns(std::span<const Line> typical, Splitter& splitter) {
  std::map<std::size_t, std::size_t> named_rows;
  for (const Line& line : typical) {
    const Cells cells = splitter.split(line);
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (role_named(cells[column]) != Role::kNone && !looks_like_bits(cells[column]))
        ++named_rows[column];
    }
  }
  std::set<std::size_t> columns;
  for (const auto& [column, rows] : named_rows) {
    if (2 * rows > typical.size()) columns.insert(column);
  }
  return columns;
}

// "c0" is a name and a hexadecimal byte, so it takes a name that is not both to make a header.
Header as_header(Cells cells, std::size_t line, const std::set<std::size_t>& labels) {
  std::set<Role> roles;
  std::optional<std::size_t> bits_column;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    const Role role = role_named(cells[column]);
    if (role == Role::kNone) continue;
    roles.insert(role);
    if (role <= Role::kResponse && !labels.contains(column) && !looks_like_bits(cells[column]))
      bits_column = column;
  }
  const bool names_pairs = roles.contains(Role::kResponse) &&
                           (roles.contains(Role::kChallenge) || roles.contains(Role::kChallengeId));
  return bits_column ? Header{line, roles.size(), *bits_column, names_pairs} : Header{};
}

// The best-named line above the data that has as many cells as the data.
Header find_header(std::span<const Line> sample, std::span<const Line> typical, Splitter& splitter,
                   Widths widths) {
  constexpr std::size_t kMostTitlesLikeData = 10;
  const std::set<std::size_t> labels =
      label_columns(typical.first(sample.size() > 1 ? typical.size() : 0), splitter);
  Header best;
  for (std::size_t index = 0; index < std::min(sample.size(), kMostTitles); ++index) {
    const Cells cells = splitter.split(uncommented(sample[index]));
    if (cells.size() < widths.filled || without_empty_tail(cells).size() > widths.widest) continue;
    const bool data_began =
        best.known_roles > 0
            ? best.bits_column < cells.size() && looks_like_bits(cells[best.bits_column]) &&
                  interpret_name(cells[best.bits_column]).role == Role::kNone
            : index >= kMostTitlesLikeData && std::ranges::all_of(cells, looks_like_bits);
    if (data_began) break;
    const Header header = as_header(cells, index, labels);
    if (header.known_roles >= best.known_roles) best = header;
  }
  return best;
}

// "power-up response at 25C" has as many words as "DE AD BE EF", but those are the parts of one
// value.
bool is_prose(const Header& header, const Line& row, Splitter& splitter) {
  const Cells cells = splitter.split(row);
  return !header.names_pairs && std::ranges::all_of(cells, [&](std::string_view cell) {
    return cell.size() == cells.front().size() && looks_like_bits(cell) && !is_single_bit(cell);
  });
}

// ",0,1": numbered columns after an index, as pandas writes them.
bool heads_index(Cells cells) {
  for (std::size_t column = 1; column < cells.size(); ++column) {
    if (cells[column] != std::to_string(column - 1)) return false;
  }
  return cells.size() > 1 && cells.front().empty();
}

// "0,1,2,3" or "c0,c1,c2,c3": the same without an index.
bool counts_columns(Cells cells) {
  std::set<std::uint64_t> numbers;
  for (const std::string_view cell : cells) {
    if (const auto number = interpret_name(cell).number) numbers.insert(*number);
  }
  return cells.size() >= 4 && numbers.size() == cells.size() && *numbers.begin() <= 1 &&
         *numbers.rbegin() - *numbers.begin() + 1 == cells.size();
}

// Without a header, a damaged first row must not pass for a title. So a title has to be unlike the
// data: mostly of other characters, or of some other characters and a very different length.
bool is_title(const Line& line, std::span<const Line> typical) {
  constexpr std::array kMissingValues = {"nan", "inf", "n/a", "na", "null", "none"};
  if (std::ranges::count(kMissingValues, lower_case(trimmed(line.text))) != 0) return false;
  std::array<bool, 256> in_data{};
  for (const char digit : std::string_view("0123456789")) in_data[digit] = true;
  for (const Line& row : typical) {
    if (row.number == line.number && typical.size() > 1) continue;
    for (const unsigned char letter : row.text) in_data[letter] = true;
  }
  const std::size_t foreign = std::ranges::count_if(line.text, [&](unsigned char letter) {
    return std::isalpha(letter) != 0 && std::isxdigit(letter) == 0;
  });
  const std::size_t familiar =
      std::ranges::count_if(line.text, [&](unsigned char letter) { return in_data[letter]; });
  const std::size_t size = line.text.size();
  const std::size_t usual = typical.front().text.size();
  const bool usual_length = 4 * size >= 3 * usual && 3 * size <= 4 * usual;
  if (line.text.starts_with('#')) return false;
  if (foreign < 2) return familiar == 0 && !looks_like_bits(line.text) && size > 2;
  return !usual_length ? 10 * familiar < 9 * size : 10 * familiar < 6 * size || 3 * foreign > size;
}

// Whether at least half of the cells are bits, as wide as those of a row of data.
bool is_partly_like(Cells cells, const std::vector<std::string>& row) {
  if (cells.size() != row.size() || row.size() < 2) return false;
  std::size_t alike = 0;
  for (std::size_t at = 0; at < row.size(); ++at) {
    const bool as_wide = cells[at].size() == row[at].size() && looks_like_bits(cells[at]);
    alike += (is_single_bit(row[at]) ? is_single_bit(cells[at]) : as_wide) ? 1 : 0;
  }
  return 2 * alike >= row.size();
}

void skip_titles(std::span<const Line> sample, std::span<const Line> typical, Outline& outline) {
  Splitter splitter(outline.separator);
  const Cells last = without_empty_tail(splitter.split(typical.front()));
  const std::vector<std::string> row(last.begin(), last.end());
  const bool single_bits = std::ranges::all_of(row, is_single_bit);
  for (; outline.first_row + 1 < std::min(sample.size(), kMostTitles); ++outline.first_row) {
    const Line& line = sample[outline.first_row];
    const Cells cells = without_empty_tail(splitter.split(line));
    if (is_comment(line.text) || (single_bits && counts_columns(cells))) continue;
    if (heads_index(cells) &&
        sample[outline.first_row + 1].text.starts_with(std::string{'0', outline.separator}))
      continue;
    const bool is_all_bits =
        cells.size() == row.size() && std::ranges::all_of(cells, looks_like_bits);
    if (is_all_bits || is_partly_like(cells, row) || !is_title(line, typical)) break;
  }
  outline.titles = outline.first_row;
}

}  // namespace

Outline find_outline(const Lines& lines) {
  const std::span<const Line> sample = lines.sample();
  const std::vector<Line> typical = typical_lines(sample);
  std::optional<Outline> outline;
  Header best;
  for (const char separator : kSeparators) {
    Splitter splitter(separator);
    const Widths widths = widths_of(typical, splitter);
    // Only blanks can be taken for gaps within one value.
    const bool plausible =
        separator == kNoSeparator ? !outline || outline->separator == kBlanks : widths.filled > 1;
    if (!plausible) continue;
    Header header = find_header(sample, typical, splitter, widths);
    if (separator == kBlanks && is_prose(header, typical.front(), splitter)) header = {};
    // A title may hold more names than the header below it.
    if (outline && (header.known_roles <= best.known_roles || header.line < best.line)) continue;
    best = header;
    outline = {.separator = separator, .columns = widths.filled};
  }
  if (best.known_roles == 0) {
    skip_titles(sample, typical, *outline);
    return *outline;
  }
  Splitter splitter(outline->separator);
  const Cells names = without_empty_tail(splitter.split(uncommented(sample[best.line])));
  outline->header.assign(names.begin(), names.end());
  outline->columns = std::max(outline->columns, names.size());
  outline->header.resize(outline->columns);
  outline->header_text = sample[best.line].text;
  outline->titles = best.line;
  outline->first_row = best.line + 1;
  return *outline;
}

std::string_view describe_separator(char separator) {
  constexpr std::array<std::string_view, kSeparators.size()> kDescriptions = {
      "semicolon-separated", "comma-separated", "tab-separated",
      "bar-separated",       "space-separated", "one-column"};
  return kDescriptions[std::ranges::find(kSeparators, separator) - kSeparators.begin()];
}

}  // namespace pufstation::exchange
