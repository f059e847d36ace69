#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pufstation {

std::vector<std::string_view> split(std::string_view text, char separator);

// A whole number in [least, most]; otherwise BadInput that names `what`, such as "--delays".
std::uint64_t parse_count(std::string_view text, std::string_view what, std::uint64_t least,
                          std::uint64_t most);

// "8", "1-20" or "6,8,10", as ascending distinct numbers in [least, most].
std::vector<std::uint32_t> parse_numbers(std::string_view text, std::string_view what,
                                         std::uint32_t least, std::uint32_t most);
std::string format_numbers(const std::vector<std::uint32_t>& ascending);

// "a, b, c and 12 more".
std::string list_some(const std::vector<std::string>& names, std::size_t most = 8);

// Users' text as valid UTF-8 without control characters: safe for a terminal, a log or a message.
std::string printable(std::string_view text);

}  // namespace pufstation
