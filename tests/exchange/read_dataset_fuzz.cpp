// Any file, under any options, is either a consistent run or BadInput.
#include "host/base/error.hpp"
#include "host/exchange/names.hpp"
#include "host/exchange/read_dataset.hpp"
#include "tests/exchange/scratch.hpp"

namespace pufstation::exchange {
namespace {

constexpr std::size_t kOptionBytes = 4;

void require(bool holds) {
  if (!holds) std::abort();
}

ReadOptions options_from(const std::uint8_t* bytes, const Scratch& scratch) {
  ReadOptions options;
  options.challenge = {static_cast<Encoding>(bytes[0] % 8 % 7), bytes[0] / 8U};
  options.response = {static_cast<Encoding>(bytes[1] % 8 % 7), bytes[1] / 8U};
  if (bytes[2] % 5 != 0) options.rows = static_cast<Axis>(bytes[2] % 5 - 1);
  if (bytes[2] > 240) options.axes = {Axis::kBoards, Axis::kRounds, Axis::kBits};
  options.trim = (bytes[3] & 1) != 0;
  options.repeats_are_challenges = (bytes[3] & 2) != 0;
  options.files_are_rounds = (bytes[3] & 4) != 0;
  if ((bytes[3] & 8) != 0) options.challenge_file = scratch.write("listed", "01\n10\n");
  if ((bytes[3] & 16) != 0) options.columns = "board,challenge,response";
  return options;
}

void check(const Dataset& data) {
  require(!data.boards.empty() && data.challenges.rows() > 0 && data.response_bits > 0);
  std::size_t groups = 0;
  data.deliver([&](std::size_t board, std::size_t delay, const Readouts& readouts) {
    require(board < data.boards.size() && delay < data.delays.size());
    require(readouts.rounds.size() == data.rounds);
    require(readouts.challenges() == data.challenges.rows());
    ++groups;
  });
  require(groups == data.boards.size() * data.delays.size());
}

void try_file(const std::uint8_t* bytes, std::size_t size) {
  static const Scratch scratch;
  const std::string_view content(reinterpret_cast<const char*>(bytes) + kOptionBytes,
                                 size - kOptionBytes);
  std::vector files = {scratch.write("first", content)};
  if ((bytes[3] & 32) != 0) files.push_back(scratch.write("second", content));
  Progress progress;
  try {
    check(read_dataset(files, options_from(bytes, scratch), progress));
  } catch (const BadInput& refusal) {
    require(shown(refusal.what()) == refusal.what());  // one line of valid UTF-8
  }
}

}  // namespace
}  // namespace pufstation::exchange

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  if (size >= pufstation::exchange::kOptionBytes) pufstation::exchange::try_file(bytes, size);
  return 0;
}
