#include "host/exchange/text/column_names.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/exchange/limits.hpp"
#include "host/exchange/names.hpp"
#include "host/exchange/text/cells.hpp"

namespace pufstation::exchange {
namespace {

// By role. The first of each is its canonical name.
constexpr std::array<std::string_view, kRoles> kNames = {
    "challenge chal chall ch c input",
    "response resp res r label output y",
    "challenge-id",
    "board device chip serial instance puf fpga dut",
    "delay tap",
    "round repeat repetition rep trial",
    "simulated"};

// Words that may follow a name without changing what it means.
constexpr std::array<std::string_view, 6> kValueWords = {"hex",    "bits", "bit",
                                                         "binary", "bin",  "value"};
constexpr std::array<std::string_view, 6> kLabelWords = {"id",  "index", "number",
                                                         "num", "no",    "name"};

template <class Words>
bool strip_any(std::string& word, const Words& endings) {
  const auto ending =
      std::ranges::find_if(endings, [&](auto each) { return word.ends_with(each); });
  if (ending != endings.end()) word.resize(word.size() - ending->size());
  return ending != endings.end();
}

Role role_of(std::string_view word) {
  static const auto names = [] {
    std::vector<std::pair<std::string_view, Role>> all;
    for (std::size_t role = 0; role < kRoles; ++role) {
      for (const auto name : split(kNames[role], ' ')) all.emplace_back(name, Role(role));
    }
    return all;
  }();
  const bool plural = word.size() > 3 && word.ends_with('s');
  for (const auto& [name, role] : names) {
    if (name == word || (plural && name == word.substr(0, word.size() - 1))) return role;
  }
  return Role::kNone;
}

}  // namespace

ColumnName interpret_name(std::string_view cell) {
  if (cell.size() > kMostNameBytes) return {};
  std::string word = lower_case(cell);
  ColumnName name{.says_hex = word.find("hex") != word.npos};
  // "response (64 bits)" has a remark; "response(3)" has a number.
  const std::size_t bracket = word.find_first_of("([");
  if (bracket != word.npos && word.find_first_not_of("0123456789])", bracket + 1) != word.npos) {
    word.resize(bracket);
  }
  std::erase_if(word, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  const std::size_t digits = word.find_last_not_of("0123456789") + 1;
  name.number = parse_whole_number(std::string_view(word).substr(digits));
  word.resize(digits);

  strip_any(word, kValueWords);
  const bool is_label = strip_any(word, kLabelWords);
  name.role = role_of(word);
  name.canonical = name.role != Role::kNone && word == name_of(name.role);
  if (is_label && name.role == Role::kChallenge) name.role = Role::kChallengeId;
  if (is_label && name.role == Role::kResponse) name.role = Role::kNone;
  if (name.number && name.role > Role::kResponse) name.role = Role::kNone;
  return name;
}

std::vector<Role> parse_columns(std::string_view text) {
  std::vector<Role> roles;
  for (const std::string_view part : split(text, ',')) {
    const std::size_t colon = part.find(':');
    const std::string_view word = trimmed(part.substr(0, colon));
    const Role role = role_of(word);
    if (role == Role::kNone && word != "-") {
      throw BadInput(
          "--columns has '{}'; use board, challenge, challenge-id, response, delay, round, "
          "simulated, or - for a column to ignore",
          excerpt(word));
    }
    const std::size_t room = kMostResponseBits - roles.size();
    const std::size_t count =
        colon == part.npos ? 1 : parse_count(part.substr(colon + 1), "--columns", 1, room);
    roles.insert(roles.end(), count, role);
  }
  return roles;
}

std::string_view name_of(Role role) {
  const std::string_view names = kNames[static_cast<std::size_t>(role)];
  return names.substr(0, names.find(' '));
}

}  // namespace pufstation::exchange
