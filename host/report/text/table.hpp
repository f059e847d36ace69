#pragma once

#include <string>
#include <vector>

namespace pufstation::report {

// Aligned columns. A heading that starts with '>' is set to the right, as numbers are. If all
// headings are empty there is no heading line, which suits a list of names and values.
class Table {
 public:
  explicit Table(std::vector<std::string> headings);

  void add(std::vector<std::string> cells);
  std::string str() const;

 private:
  std::vector<bool> to_the_right_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace pufstation::report
