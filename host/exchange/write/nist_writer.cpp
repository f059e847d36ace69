#include "host/exchange/write/blocks.hpp"
#include "host/exchange/write/staged_output.hpp"
#include "host/exchange/write/writers.hpp"

namespace pufstation::exchange {
namespace {

// Appends one byte, 0 or 1, for each bit.
void append_bits(std::string& bits, const BitMatrix& rows) {
  const std::size_t start = bits.size();
  bits.resize(start + rows.rows() * rows.width() + 7);
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    spell_bits(rows.row(row), 0, 1, &bits[start + row * rows.width()]);
  }
  bits.resize(bits.size() - 7);
}

// Writes the whole symbols, and leaves the rest in `bits`.
void write_symbols(std::string& bits, std::size_t symbol_bits, OutputFile& file) {
  const std::size_t symbols = bits.size() / symbol_bits;
  for (std::size_t symbol = 0; symbol < symbols && symbol_bits > 1; ++symbol) {
    int value = 0;
    for (std::size_t bit = 0; bit < symbol_bits; ++bit) {
      value = value << 1 | bits[symbol * symbol_bits + bit];
    }
    bits[symbol] = static_cast<char>(value);
  }
  file.write(std::string_view(bits).substr(0, symbols));
  bits.erase(0, symbols * symbol_bits);
}

}  // namespace

std::size_t write_nist(const Fleet& fleet, std::size_t symbol_bits,
                       const std::filesystem::path& path, Progress& progress) {
  OutputFile file(path);
  const Blocks blocks(fleet.shape());
  Responses reference;
  std::string bits;
  for (std::size_t board = 0; board < fleet.shape().boards; ++board) {
    for (std::size_t block = 0; block < blocks.size(); ++block) {
      fleet.read_reference(board, blocks.first(block), blocks.count(block), reference);
      append_bits(bits, reference.to_matrix());
      write_symbols(bits, symbol_bits, file);
      progress.advance(blocks.count(block) * fleet.shape().rounds);
    }
  }
  file.close();
  return bits.size();
}

}  // namespace pufstation::exchange
