#include "host/exchange/text/table.hpp"

#include <algorithm>
#include <numeric>

#include "host/base/text.hpp"
#include "host/base/wording.hpp"
#include "host/exchange/names.hpp"

namespace pufstation::exchange {
namespace {

std::vector<std::size_t> range_of(std::size_t first, std::size_t end) {
  std::vector<std::size_t> columns(end - first);
  std::iota(columns.begin(), columns.end(), first);
  return columns;
}

bool is_filled(std::string_view cell) { return !cell.empty(); }

// Numbered columns may stand in any order, unless there are several sets, as in "a0,a1,b0,b1".
void sort_by_number(std::vector<std::size_t>& columns, const std::vector<ColumnName>& names) {
  const auto number = [&](std::size_t column) { return names[column].number; };
  if (!std::ranges::all_of(columns, [&](auto column) { return number(column).has_value(); }))
    return;
  std::vector<std::size_t> sorted = columns;
  std::ranges::sort(sorted, {}, number);
  if (std::ranges::adjacent_find(sorted, {}, number) == sorted.end()) columns = std::move(sorted);
}

}  // namespace

Table::Table(InputFile& file, const ReadOptions& options, Role wanted)
    : options_(options),
      lines_(file, options.skip_lines),
      outline_(find_outline(lines_)),
      splitter_(outline_.separator) {
  keep_sample();
  if (sample_.empty())
    file.refuse("there is a header but no data; check the program that wrote it");
  require_regular_rows();
  if (!options.columns.empty() && wanted == Role::kResponse) {
    assign_given_roles();
  } else if (!outline_.header.empty()) {
    assign_named_roles(wanted);
  } else {
    assign_bare_roles(wanted);
  }
  if (!has(wanted)) {
    file.refuse("no table with a {} column was found; name one so{}, or cut a log down to its data",
                name_of(wanted), options.has_flags ? " or use --columns" : "");
  }
  for (std::size_t index = 0; index < outline_.first_row; ++index) lines_.next(line_);
  const std::span<const Line> titles = lines_.sample().first(outline_.titles);
  const auto title = std::ranges::find_if(titles, [&](const Line& line) {
    return outline_.header.empty() ? !is_comment(line.text) : looks_like_bits(line.text);
  });
  if (title != titles.end()) {
    options.warn(fmt::format("{}: took all above line {} for a title: '{}'", file.name(),
                             sample_.front().line.number, excerpt(title->text)));
  }
}

void Table::keep_sample() {
  for (const Line& line : lines_.sample().subspan(outline_.first_row)) {
    const Cells cells = splitter_.split(line);
    if (is_skipped(line, cells)) continue;
    SampleRow& row = sample_.emplace_back(SampleRow{line, {cells.begin(), cells.end()}});
    if (!line.has_quotes) continue;
    for (std::string_view& cell : row.cells) cell = sample_text_.emplace_back(cell);
  }
}

// Some line of a log's prose will pass for a header, but what follows is ragged.
void Table::require_regular_rows() const {
  constexpr std::size_t kLeastRowsToJudge = 8;
  const std::size_t regular = std::ranges::count_if(sample_, [&](const SampleRow& row) {
    return row.cells.size() >= outline_.columns &&
           without_empty_tail(row.cells).size() <= outline_.columns;
  });
  if (sample_.size() < kLeastRowsToJudge || 2 * regular >= sample_.size()) return;
  lines_.file().refuse(
      "most lines differ in their number of columns, as in a console log; cut it down to a table "
      "or to one response a line");
}

// Comments, and the header again where files were joined. "#1,0110,1" is a board's row.
bool Table::is_skipped(const Line& line, Cells cells) const {
  if (line.text == outline_.header_text || line.text.starts_with("# ")) return true;
  return is_comment(line.text) &&
         (outline_.columns < 2 || cells.size() < outline_.columns ||
          !std::ranges::any_of(cells.subspan(1), looks_like_bits) || cells.front().size() == 1);
}

bool Table::mostly(std::size_t column, bool (*holds)(std::string_view)) const {
  const auto rows = std::span(sample_).first(std::min<std::size_t>(sample_.size(), 32));
  const std::size_t holding = std::ranges::count_if(rows, [&](const SampleRow& row) {
    return column < row.cells.size() && holds(row.cells[column]);
  });
  return 2 * holding >= rows.size();
}

void Table::assign_given_roles() {
  const std::vector<Role> roles = parse_columns(options_.columns);
  if (roles.size() != outline_.columns) {
    lines_.file().refuse("the table has {}, but --columns lists {}; list each, as in {}",
                         counted(outline_.columns, "column"), roles.size(),
                         "board,-,challenge:64,response");
  }
  for (std::size_t column = 0; column < roles.size(); ++column) {
    if (roles[column] == Role::kNone) continue;
    if (roles[column] > Role::kResponse && has(roles[column])) {
      throw BadInput("--columns has {} twice; write - for one of them", name_of(roles[column]));
    }
    columns_of(roles[column]).push_back(column);
  }
}

std::vector<std::size_t> Table::choose_among(Role role,
                                             const std::vector<ColumnName>& names) const {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (names[column].role == role) columns.push_back(column);
  }
  if (std::ranges::any_of(columns, [&](auto column) { return names[column].canonical; })) {
    std::erase_if(columns, [&](auto column) { return !names[column].canonical; });
  }
  // Several wide columns might be words of one response, or as many rounds or boards.
  const auto is_numbered_bit = [&](std::size_t column) {
    return names[column].number && mostly(column, is_single_bit);
  };
  if (columns.size() > 1 && !std::ranges::all_of(columns, is_numbered_bit)) {
    lines_.file().refuse("'{}' and '{}' could each be the {}; {}",
                         excerpt(outline_.header[columns[0]]), excerpt(outline_.header[columns[1]]),
                         name_of(role),
                         options_.has_flags ? "list the columns with --columns" : "rename one");
  }
  sort_by_number(columns, names);
  return columns;
}

void Table::assign_named_roles(Role wanted) {
  std::vector<ColumnName> names;
  names.reserve(outline_.header.size());
  for (const std::string& cell : outline_.header) names.push_back(interpret_name(cell));
  std::vector<bool> used(names.size());
  for (std::size_t role = 0; role < kRoles; ++role) {
    roles_[role] = choose_among(static_cast<Role>(role), names);
    for (const std::size_t column : roles_[role]) used[column] = true;
  }
  // Machine-learning tables name only their label; the features are the challenge.
  std::vector<std::size_t> features;
  for (std::size_t column = 0; column < names.size() && !has(Role::kChallenge); ++column) {
    if (!used[column] && mostly(column, is_single_bit)) features.push_back(column);
  }
  // Beside "x0" to "x63", a column called "stable" is something else.
  const auto lacks_number = [&](std::size_t column) { return !names[column].number; };
  if (2 * std::ranges::count_if(features, lacks_number) < std::ssize(features)) {
    std::erase_if(features, lacks_number);
  }
  if (features.size() > 1) {
    sort_by_number(features, names);
    for (const std::size_t column : features) used[column] = true;
    columns_of(Role::kChallenge) = features;
  }
  std::vector<std::string> ignored;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (used[column] || (outline_.header[column].empty() && !mostly(column, is_filled))) continue;
    ignored.push_back(fmt::format("{} ('{}')", column + 1, excerpt(outline_.header[column])));
  }
  if (!ignored.empty() && wanted == Role::kResponse) {
    options_.warn(fmt::format("{}: ignored column {}; --columns can give it a role",
                              lines_.file().name(), list_some(ignored)));
  }
}

void Table::assign_bare_roles(Role wanted) {
  const std::size_t count = outline_.columns;
  const std::vector<std::size_t> all = range_of(0, count);
  const auto all_hold = [&](bool (*holds)(std::string_view)) {
    return std::ranges::all_of(all, [&](std::size_t column) { return mostly(column, holds); });
  };
  const InputFile& file = lines_.file();
  if (count == 0 || !all_hold(looks_like_bits)) {
    lines_.refuse(sample_.front().line,
                  "'{}' is neither bits nor a header with a {} column; add such a header, or cut a "
                  "log down to its data{}",
                  excerpt(sample_.front().line.text), name_of(wanted),
                  options_.has_flags ? ", or use --columns and --skip-lines" : "");
  }
  const std::size_t longer_first = std::ranges::count_if(sample_, [](const SampleRow& row) {
    return row.cells.size() > 1 && row.cells[0].size() > row.cells[1].size();
  });
  const bool single_bits = all_hold(is_single_bit);
  const bool pairs = count == 2 && !single_bits && 2 * longer_first > sample_.size();
  const bool told = options_.rows || !options_.challenge_file.empty();
  std::size_t challenge_columns = 0;
  if (wanted == Role::kChallenge) {
    challenge_columns = pairs ? 1 : count;
  } else if (pairs) {
    options_.warn(file.name() + ": no header, so took the columns for challenge and response");
    challenge_columns = 1;
  } else if (single_bits && !told && options_.challenge.bits + options_.response.bits > 0) {
    challenge_columns = options_.challenge.bits != 0
                            ? std::min(options_.challenge.bits, count - 1)
                            : count - std::min(options_.response.bits, count);
  } else if (count > 1 && !told) {
    file.refuse(
        "with no header, the {} columns could be a challenge and its response, or one response; "
        "add {}, or else --rows challenges, rounds, boards or parts",
        count,
        single_bits  ? fmt::format("--challenge-bits {}", count - 1)
        : count == 2 ? "--columns challenge,response"
                     : "--columns with a name for each, as in board,challenge,response");
  }
  columns_of(Role::kChallenge) = range_of(0, challenge_columns);
  columns_of(Role::kResponse) = range_of(challenge_columns, count);
  bare_ = !has(Role::kChallenge) || !has(Role::kResponse);
}

Field Table::field(Role role, Encoding all_ones) const {
  const FieldOptions& given = role == Role::kChallenge ? options_.challenge : options_.response;
  const std::vector<std::size_t>& columns = columns_of(role);
  const bool says_hex =
      !outline_.header.empty() && interpret_name(outline_.header[columns.front()]).says_hex;
  return {name_of(role), columns, given, sample_, lines_, options_.has_flags, says_hex, all_ones};
}

std::string Table::description() const {
  return fmt::format("{} text{}", describe_separator(outline_.separator),
                     outline_.header.empty() ? "" : " with a header");
}

void Table::mention_if_like_data() {
  if (has_mentioned_comment_ || cells_.size() != outline_.columns || outline_.columns < 2 ||
      line_.text == outline_.header_text ||
      std::ranges::none_of(cells_.subspan(1), looks_like_bits)) {
    return;
  }
  has_mentioned_comment_ = true;
  options_.warn(
      fmt::format("{}: took line {} and any like it for a comment; if it is data, quote "
                  "its first cell",
                  lines_.file().name(), line_.number));
}

bool Table::next() {
  for (;; mention_if_like_data()) {
    if (!lines_.next(line_)) return false;
    cells_ = splitter_.split(line_);
    if (!is_skipped(line_, cells_)) break;
  }
  if (cells_.size() == outline_.columns) return true;
  if (cells_.empty()) lines_.refuse(line_, "a quote is out of place; correct the row");
  const bool too_short = cells_.size() < outline_.columns && !bare_;  // else Field counts its bits
  if (too_short || without_empty_tail(cells_).size() > outline_.columns) {
    lines_.refuse(line_, "'{}' has {}, not {}; correct or remove the row", excerpt(line_.text),
                  counted(cells_.size(), "column"), outline_.columns);
  }
  return true;
}

}  // namespace pufstation::exchange
