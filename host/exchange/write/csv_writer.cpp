#include <fmt/format.h>

#include "host/base/csv_cell.hpp"
#include "host/exchange/write/blocks.hpp"
#include "host/exchange/write/staged_output.hpp"
#include "host/exchange/write/writers.hpp"

namespace pufstation::exchange {
namespace {

constexpr std::size_t kFlushBytes = std::size_t{1} << 18;

// One field and its comma. A field of no bits has no column.
void append_field(std::string& text, const BitMatrix& rows, std::size_t row, bool as_hex) {
  const std::size_t bits = rows.width();
  if (bits == 0) return;
  if (as_hex && bits % 4 == 0) {
    text += "0x";
    for (std::size_t digit = 0; digit < bits / 4; ++digit) {
      text += "0123456789abcdef"[rows.row(row)[digit / 2] >> (digit % 2 == 0 ? 4 : 0) & 15];
    }
  } else {
    if (as_hex && bits > 1) text += "0b";
    const std::size_t start = text.size();
    text.resize(start + bits + 7);
    spell_bits(rows.row(row), '0', '1', &text[start]);
    text.resize(start + bits);
  }
  text += ',';
}

void write_board(const Fleet& fleet, std::size_t board, const BoardLabel& label,
                 std::uint32_t delay, bool as_hex, OutputFile& file, Progress& progress) {
  const FleetShape& shape = fleet.shape();
  const std::string start = to_csv_cell(label.serial) + ',';
  const std::string_view mark = !label.simulated ? "" : *label.simulated ? "true" : "false";
  const Blocks blocks(shape);
  Readouts readouts;
  std::string text;
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    const BitMatrix challenges = fleet.challenges(blocks.first(block), blocks.count(block));
    fleet.read(board, blocks.first(block), blocks.count(block), Counts::kSkip, readouts);
    for (std::size_t round = 0; round < shape.rounds; ++round) {
      const BitMatrix responses = readouts.rounds[round].to_matrix();
      const std::string end = fmt::format("{},{},{}\n", delay, round + 1, mark);
      for (std::size_t row = 0; row < responses.rows(); ++row) {
        text += start;
        append_field(text, challenges, row, as_hex);
        append_field(text, responses, row, as_hex);
        text += end;
        if (text.size() < kFlushBytes) continue;
        file.write(text);
        text.clear();
      }
    }
    progress.advance(blocks.count(block) * shape.rounds);
  }
  file.write(text);
}

}  // namespace

void write_csv(const RunSource& run, bool as_hex, const std::filesystem::path& path,
               Progress& progress) {
  OutputFile file(path);
  file.write(fmt::format("board,{}response,delay,round,simulated\n",
                         run.shape().challenge_bits > 0 ? "challenge," : ""));
  for (std::size_t board = 0; board < run.boards.size(); ++board) {
    for (std::size_t delay = 0; delay < run.delays.size(); ++delay) {
      write_board(*run.fleets[delay], board, run.boards[board], run.delays[delay], as_hex, file,
                  progress);
    }
  }
  file.close();
}

}  // namespace pufstation::exchange
