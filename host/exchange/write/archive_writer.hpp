#pragma once

#include <filesystem>
#include <functional>

#include "host/exchange/arrays/npy.hpp"

namespace pufstation::exchange {

// An array that is made piece by piece while it is written, so that it never is in memory whole.
struct OutputArray {
  std::string name;
  std::string type;  // NumPy's, such as "|u1"
  Shape shape;
  std::size_t item_bytes = 1;
  // Replaces `piece` by piece number `index`. Asked for in order, until the shape is full.
  std::function<void(std::size_t index, std::string& piece)> make_piece;
};

enum class Compression : std::uint8_t { kNone, kDeflate };

// Writes a .npz file.
void write_archive(const std::filesystem::path& path, const std::vector<OutputArray>& arrays,
                   Compression compression);

}  // namespace pufstation::exchange
