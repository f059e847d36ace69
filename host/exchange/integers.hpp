#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "host/exchange/read_options.hpp"

namespace pufstation::exchange {

// The whole numbers in a text file with one a line, or in a .npy array. Never empty. A value over
// `most` is BadInput with its line, like any damaged line. `warn` hears of a skipped title.
std::vector<std::uint64_t> read_integers(const std::filesystem::path& path,
                                         std::uint64_t most = UINT64_MAX, const Warn& warn = {});

}  // namespace pufstation::exchange
