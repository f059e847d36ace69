#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace pufstation::sim {

// numpy.random.default_rng(seed).standard_normal(count), to the last bit.
std::vector<double> numpy_normals(std::uint32_t seed, std::size_t count);

// The same for the seed that pypuf makes of a text: its bytes, read as one big-endian integer.
std::vector<double> numpy_normals(std::string_view seed, std::size_t count);

}  // namespace pufstation::sim
