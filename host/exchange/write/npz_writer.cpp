#include <boost/locale/encoding_utf.hpp>

#include "host/exchange/write/archive_writer.hpp"
#include "host/exchange/write/blocks.hpp"
#include "host/exchange/write/writers.hpp"

namespace pufstation::exchange {
namespace {

template <class Items>
std::string bytes_of(const Items& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(items[0])};
}

OutputArray small_array(std::string name, std::string type, Shape shape, std::string bytes) {
  const std::size_t item_bytes = bytes.size() / (shape.empty() ? 1 : shape.front());
  return {std::move(name), std::move(type), std::move(shape), item_bytes,
          [bytes = std::move(bytes)](std::size_t, std::string& piece) { piece = bytes; }};
}

OutputArray scalar(std::string name, std::int64_t value) {
  return small_array(std::move(name), "<i8", {}, bytes_of(std::array{value}));
}

OutputArray serials_of(const std::vector<BoardLabel>& boards) {
  std::vector<std::u32string> serials;
  std::size_t longest = 1;
  for (const BoardLabel& board : boards) {
    serials.push_back(boost::locale::conv::utf_to_utf<char32_t>(board.serial));
    longest = std::max(longest, serials.back().size());
  }
  std::string bytes;
  for (std::u32string& serial : serials)
    bytes += bytes_of(serial.append(longest - serial.size(), 0));
  return small_array("serials", fmt::format("<U{}", longest), {boards.size()}, bytes);
}

// A boolean cannot say "unknown", so a run of mixed origin gets a second array.
void add_marks(const std::vector<BoardLabel>& boards, std::vector<OutputArray>& arrays) {
  std::string simulated;
  std::string known;
  for (const BoardLabel& board : boards) {
    simulated += static_cast<char>(board.simulated.value_or(false));
    known += static_cast<char>(board.simulated.has_value());
  }
  if (known.find('\1') == known.npos) return;
  arrays.push_back(small_array("simulated", "|b1", {boards.size()}, simulated));
  if (known.find('\0') == known.npos) return;
  arrays.push_back(small_array("origin_known", "|b1", {boards.size()}, known));
}

OutputArray challenges_of(const Fleet& fleet) {
  const FleetShape& shape = fleet.shape();
  return {"challenges",
          "|u1",
          {shape.challenges, bytes_for(shape.challenge_bits)},
          1,
          [&fleet, blocks = Blocks(shape)](std::size_t block, std::string& piece) {
            piece = bytes_of(fleet.challenges(blocks.first(block), blocks.count(block)).bytes());
          }};
}

// The file runs through the challenges once for each round, so a board's rounds are held together.
OutputArray responses_of(const RunSource& run, Progress& progress) {
  const FleetShape& shape = run.shape();
  const std::size_t delays = run.delays.size();
  const auto make_round = [&, delays, readouts = std::make_shared<Readouts>()](std::size_t index,
                                                                               std::string& piece) {
    const std::size_t group = index / shape.rounds;
    if (index % shape.rounds == 0) {
      run.fleets[group % delays]->read(group / delays, 0, shape.challenges, Counts::kSkip,
                                       *readouts);
    }
    const Responses& round = readouts->rounds[index % shape.rounds];
    if (shape.response_bits == 1) {
      piece = bytes_of(round.to_matrix().bytes());
    } else {
      piece.assign(reinterpret_cast<const char*>(round.bytes().data()), round.bytes().size());
    }
    progress.advance(shape.challenges);
  };
  return {
      "responses",
      "|u1",
      {run.boards.size(), delays, shape.rounds, shape.challenges, bytes_for(shape.response_bits)},
      1,
      make_round};
}

}  // namespace

void write_npz(const RunSource& run, const std::filesystem::path& path, Progress& progress) {
  const std::vector<std::int64_t> delays(run.delays.begin(), run.delays.end());
  std::vector<OutputArray> arrays = {
      challenges_of(*run.fleets.front()),
      responses_of(run, progress),
      scalar("challenge_bits", run.shape().challenge_bits),
      scalar("response_bits", run.shape().response_bits),
      small_array("delays", "<i8", {delays.size()}, bytes_of(delays)),
      serials_of(run.boards)};
  add_marks(run.boards, arrays);
  write_archive(path, arrays, Compression::kNone);  // packed PUF responses do not shrink
}

}  // namespace pufstation::exchange
