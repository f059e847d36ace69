#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pufstation::exchange {

enum class Encoding : std::uint8_t {
  kDetect,
  kBits,       // 0 and 1
  kSigns,      // +1 for 0 and -1 for 1, as in pypuf
  kHex,        // position 1 is the highest bit of the first digit
  kHexNumber,  // the last position is the lowest bit; leading zeros may be missing
  kDecimal,    // likewise
  kBytes,      // numbers from 0 to 255, eight positions each
  kHexBytes,   // the same in hexadecimal, where a leading zero may be missing
};

// What a line of bare responses, or an axis of an array, runs over.
enum class Axis : std::uint8_t { kBoards, kRounds, kChallenges, kBits };

struct FieldOptions {
  Encoding encoding = Encoding::kDetect;
  std::size_t bits = 0;  // 0 if the file is to tell
};

using Warn = std::function<void(const std::string&)>;

// What the user has said about files that can be read in more than one way.
struct ReadOptions {
  FieldOptions challenge;
  FieldOptions response;
  std::optional<Axis> rows;
  std::vector<Axis> axes;
  std::string columns;
  std::filesystem::path challenge_file;
  std::size_t skip_lines = 0;
  bool files_are_rounds = false;
  bool repeats_are_challenges = false;
  bool trim = false;
  bool simulated = false;
  // False for commands that lack import's flags, so that messages do not recommend them.
  bool has_flags = true;
  Warn warn = [](const std::string&) {};
};

// From the words of the command line; an empty word is kDetect.
Encoding parse_encoding(std::string_view word);
Axis parse_axis(std::string_view word);

std::string_view describe(Encoding encoding);

}  // namespace pufstation::exchange
