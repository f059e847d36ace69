#include "host/report/text/entropy_phrases.hpp"

#include <fmt/core.h>

namespace pufstation::report {

std::string entropy_name(std::uint32_t order, std::uint32_t bits_per_response) {
  return fmt::format("H({},{})", order, bits_per_response);
}

std::string cautions(const google::protobuf::RepeatedPtrField<std::string>& sentences) {
  std::string text = sentences.empty() ? "" : "\n";
  for (const std::string& sentence : sentences) text += paragraph(sentence);
  return text;
}

std::string paragraph(std::string text) {
  constexpr std::size_t kColumns = 100;
  for (std::size_t start = 0; text.size() - start > kColumns;) {
    const std::size_t space = text.rfind(' ', start + kColumns);
    if (space == std::string::npos || space < start) break;
    text[space] = '\n';
    start = space + 1;
  }
  return text + "\n";
}

}  // namespace pufstation::report
