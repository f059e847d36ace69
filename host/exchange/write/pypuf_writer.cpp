#include <cstring>

#include "host/exchange/names.hpp"
#include "host/exchange/write/archive_writer.hpp"
#include "host/exchange/write/blocks.hpp"
#include "host/exchange/write/writers.hpp"

namespace pufstation::exchange {
namespace {

void spell_challenges(const BitMatrix& challenges, std::string& signs) {
  const std::size_t width = challenges.width();
  signs.resize(challenges.rows() * width + 7);
  for (std::size_t row = 0; row < challenges.rows(); ++row) {
    spell_bits(challenges.row(row), 1, static_cast<char>(-1), &signs[row * width]);
  }
  signs.resize(challenges.rows() * width);
}

// As doubles, like pypuf's own: its metrics sum the repeats, which would overflow a byte.
void spell_responses(const Readouts& readouts, std::size_t bits, std::string& signs) {
  signs.resize(readouts.challenges() * bits * readouts.rounds.size() * sizeof(double));
  char* next = signs.data();
  for (std::size_t challenge = 0; challenge < readouts.challenges(); ++challenge) {
    for (std::size_t bit = 0; bit < bits; ++bit) {
      for (const Responses& round : readouts.rounds) {
        const double sign = 1 - 2 * int{round.bit(challenge, bit)};
        std::memcpy(next, &sign, sizeof sign);
        next += sizeof sign;
      }
    }
  }
}

}  // namespace

std::vector<std::string> pypuf_file_names(const std::vector<BoardLabel>& boards) {
  std::vector<std::string> names;
  names.reserve(boards.size());
  for (const BoardLabel& board : boards) {
    names.push_back(board.serial + std::string(board.simulated == true ? kSimulatedSuffix : ""));
  }
  names = file_stems_for(names);
  for (std::string& name : names) name += ".npz";
  return names;
}

void write_pypuf(const Fleet& fleet, std::size_t board, const std::filesystem::path& path,
                 Progress& progress) {
  const FleetShape& shape = fleet.shape();
  const Blocks blocks(shape);
  Readouts readouts;
  const auto make_challenges = [&](std::size_t block, std::string& piece) {
    spell_challenges(fleet.challenges(blocks.first(block), blocks.count(block)), piece);
    progress.advance(blocks.count(block) * shape.rounds);
  };
  const auto make_responses = [&](std::size_t block, std::string& piece) {
    fleet.read(board, blocks.first(block), blocks.count(block), Counts::kSkip, readouts);
    spell_responses(readouts, shape.response_bits, piece);
    progress.advance(0);
  };
  write_archive(
      path,
      {{"challenges", "|i1", {shape.challenges, shape.challenge_bits}, 1, make_challenges},
       {"information",
        "<f8",
        {shape.challenges, shape.response_bits, shape.rounds},
        sizeof(double),
        make_responses}},
      Compression::kDeflate);
}

}  // namespace pufstation::exchange
