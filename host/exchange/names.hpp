#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// Users' text on its way into messages, board names and file names.
namespace pufstation::exchange {

// Ends the name of a file whose format has no other place for the mark.
inline constexpr std::string_view kSimulatedSuffix = "-simulated";

inline std::string_view trimmed(std::string_view text) {
  const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text);

// Valid UTF-8 without control characters, for a message; `excerpt` also shortens.
std::string shown(std::string_view text);
std::string excerpt(std::string_view text);

// Why `name` cannot name a board; empty if it can.
std::string fault_of_name(std::string_view name);

// Each file's stem, with as much of its path as it takes to tell the files apart.
std::vector<std::string> names_for_files(const std::vector<std::filesystem::path>& files);

// Board `index` (from 0) of a file that holds several: "fleet-7".
std::string numbered_name(std::string_view name, std::size_t index);

// Distinct names, even where case is ignored, that cannot leave a folder or hide in it.
std::vector<std::string> file_stems_for(const std::vector<std::string>& names);

}  // namespace pufstation::exchange
