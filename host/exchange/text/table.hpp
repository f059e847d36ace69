#pragma once

#include <array>

#include "host/exchange/text/column_names.hpp"
#include "host/exchange/text/field.hpp"
#include "host/exchange/text/outline.hpp"

namespace pufstation::exchange {

// A text file as rows of cells, with the role of each column settled.
class Table {
 public:
  // `wanted` is kResponse, or kChallenge for a list of challenges. It is what bare values are.
  Table(InputFile& file, const ReadOptions& options, Role wanted);

  bool has(Role role) const { return !columns_of(role).empty(); }
  // For a role of one column.
  std::string_view cell(Role role) const { return cells_[columns_of(role).front()]; }
  Field field(Role role, Encoding all_ones = Encoding::kBits) const;
  std::string description() const;

  // Steps to the next row of data. Its cells last until the next call.
  bool next();
  Cells cells() const { return cells_; }
  const Line& line() const { return line_; }
  const Lines& lines() const { return lines_; }

 private:
  std::vector<std::size_t>& columns_of(Role role) { return roles_[static_cast<std::size_t>(role)]; }
  const std::vector<std::size_t>& columns_of(Role role) const {
    return roles_[static_cast<std::size_t>(role)];
  }
  void keep_sample();
  void require_regular_rows() const;
  void assign_given_roles();
  void assign_named_roles(Role wanted);
  void assign_bare_roles(Role wanted);
  std::vector<std::size_t> choose_among(Role role, const std::vector<ColumnName>& names) const;
  bool mostly(std::size_t column, bool (*holds)(std::string_view)) const;
  bool is_skipped(const Line& line, Cells cells) const;
  void mention_if_like_data();

  const ReadOptions& options_;
  Lines lines_;
  Outline outline_;
  Splitter splitter_;
  std::deque<std::string> sample_text_;
  std::vector<SampleRow> sample_;
  std::array<std::vector<std::size_t>, kRoles> roles_;
  bool bare_ = false;
  bool has_mentioned_comment_ = false;
  Line line_;
  Cells cells_;
};

}  // namespace pufstation::exchange
