#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace pufstation::exchange {

enum class Role : std::uint8_t {
  kChallenge,
  kResponse,
  kChallengeId,  // names a challenge whose bits were not saved
  kBoard,
  kDelay,
  kRound,
  kSimulated,
  kNone,
};
inline constexpr std::size_t kRoles = static_cast<std::size_t>(Role::kNone);

struct ColumnName {
  Role role = Role::kNone;
  std::optional<std::uint64_t> number;  // the 7 of "c7" or "challenge[7]"
  bool canonical = false;               // "board" beats "device" where a table has both
  bool says_hex = false;
};

// What a header cell means, in any letter case and under the names that people use.
ColumnName interpret_name(std::string_view cell);

// One role for each column, from --columns: "board,-,challenge:64,response".
std::vector<Role> parse_columns(std::string_view text);

std::string_view name_of(Role role);

}  // namespace pufstation::exchange
