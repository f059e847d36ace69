#pragma once

#include <filesystem>
#include <memory>

#include "host/base/progress.hpp"
#include "host/bits/fleet.hpp"
#include "host/exchange/dataset.hpp"

// The export formats. Each streams, and advances `progress` by the readouts that it has read.
namespace pufstation::exchange {

// A run on its way out.
struct RunSource {
  std::vector<BoardLabel> boards;
  std::vector<std::uint32_t> delays;
  std::vector<std::unique_ptr<Fleet>> fleets;  // one for each delay, all of one shape

  const FleetShape& shape() const { return fleets.front()->shape(); }
};

void write_npz(const RunSource& run, const std::filesystem::path& path, Progress& progress);

// With `as_hex`, fields whose width is a multiple of four are written as 0x....
void write_csv(const RunSource& run, bool as_hex, const std::filesystem::path& path,
               Progress& progress);

// The name of each board's pypuf file.
std::vector<std::string> pypuf_file_names(const std::vector<BoardLabel>& boards);
void write_pypuf(const Fleet& fleet, std::size_t board, const std::filesystem::path& path,
                 Progress& progress);

// Each board's reference responses in turn, cut into symbols of 1 to 8 bits. Returns how many
// bits were left over at the end.
std::size_t write_nist(const Fleet& fleet, std::size_t symbol_bits,
                       const std::filesystem::path& path, Progress& progress);

}  // namespace pufstation::exchange
