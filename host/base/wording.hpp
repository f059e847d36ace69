// Numbers as they appear in sentences.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pufstation {

// "1,234,567".
std::string grouped(std::uint64_t number);
// "1 board", "2,000 boards".
std::string counted(std::uint64_t number, std::string_view noun);
// "28.5 %"; below 1 %, "0.042 %".
std::string percent(double share);

}  // namespace pufstation
