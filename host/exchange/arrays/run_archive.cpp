#include "host/exchange/arrays/run_archive.hpp"

#include <algorithm>
#include <set>

#include "host/exchange/limits.hpp"
#include "host/exchange/names.hpp"
#include "host/exchange/read_options.hpp"

namespace pufstation::exchange {
namespace {

enum ResponseAxis : std::uint8_t { kBoard, kDelay, kRound, kChallenge, kByte, kAxes };

std::size_t read_width(const Archive& archive, const std::string& name, std::size_t least,
                       std::size_t most) {
  const std::vector<std::uint64_t> values = archive.open(name)->whole_numbers(1);
  if (values.empty() || values.front() < least || values.front() > most) {
    archive.file().refuse("{} must be one number from {} to {}; correct it", name, least, most);
  }
  return values.front();
}

void require_packed(const NpyReader& array, std::size_t axes, std::size_t bits,
                    std::string_view layout) {
  const Shape& shape = array.shape();
  if (!array.holds_bytes()) array.source().refuse("it is not uint8; pack it with numpy.packbits");
  if (shape.size() != axes || shape.back() != bytes_for(bits) || array.items() == 0) {
    array.source().refuse("its shape is {}, where {} bits need [{}, {}]; correct the array",
                          describe(shape), bits, layout, bytes_for(bits));
  }
}

void read_packed(NpyReader& array, std::span<std::uint8_t> rows, std::size_t bits) {
  array.read_raw({reinterpret_cast<char*>(rows.data()), rows.size()});
  if (bits % 8 == 0) return;
  std::uint8_t last_bytes = 0;
  for (std::size_t at = bits / 8; at < rows.size(); at += bytes_for(bits)) last_bytes |= rows[at];
  if ((last_bytes & (0xFF >> (bits % 8))) != 0) {
    array.source().refuse("the padding after bit {} is not zero; pack it with numpy.packbits",
                          bits);
  }
}

template <class Values>
void require_count(const Archive& archive, std::string_view name, const Values& values,
                   std::size_t count) {
  if (values.size() == count) return;
  archive.file().refuse("there are {} {}, but the responses' shape calls for {}; make them agree",
                        values.size(), name, count);
}

std::vector<std::uint64_t> read_flags(const Archive& archive, const std::string& name,
                                      std::size_t count) {
  if (!archive.has(name)) return {};
  std::vector<std::uint64_t> flags = archive.open(name)->whole_numbers(kMostBoards);
  if (flags.size() == 1) flags.resize(count, flags.front());
  require_count(archive, fmt::format("'{}' marks", name), flags, count);
  return flags;
}

std::vector<BoardLabel> read_boards(const Archive& archive, const std::string& name,
                                    std::size_t count) {
  std::vector<std::string> serials;
  if (archive.has("serials")) {
    serials = archive.open("serials")->strings(kMostBoards);
    require_count(archive, "serials", serials, count);
  }
  while (serials.size() < count) {
    serials.push_back(count == 1 ? name : numbered_name(name, serials.size()));
  }
  const std::vector<std::uint64_t> simulated = read_flags(archive, "simulated", count);
  const std::vector<std::uint64_t> known = read_flags(archive, "origin_known", count);

  std::vector<BoardLabel> boards;
  std::set<std::string_view> seen;
  for (std::size_t board = 0; board < count; ++board) {
    const std::string_view serial = trimmed(serials[board]);
    const std::string fault = fault_of_name(serial);
    if (!fault.empty()) archive.file().refuse("{}", fault);
    if (!seen.insert(serial).second) {
      archive.file().refuse("two boards are called '{}'; rename one", excerpt(serial));
    }
    boards.push_back({std::string(serial), std::nullopt});
    if (!simulated.empty() && (simulated[board] != 0 || known.empty() || known[board] != 0)) {
      boards.back().simulated = simulated[board] != 0;
    }
  }
  return boards;
}

// In the order of the file.
std::vector<std::uint32_t> read_delays(const Archive& archive, std::size_t count) {
  if (!archive.has("delays") && count == 1) return {0};
  const std::vector<std::uint64_t> delays = archive.open("delays")->whole_numbers(kMostDelays);
  require_count(archive, "delays", delays, count);
  const std::set<std::uint64_t> distinct(delays.begin(), delays.end());
  if (distinct.size() != count || *distinct.rbegin() > UINT32_MAX) {
    archive.file().refuse("a delay is repeated or too large; correct the delays");
  }
  return {delays.begin(), delays.end()};
}

void require_within_limits(const NpyReader& responses) {
  const Shape& shape = responses.shape();
  if (shape[kBoard] > kMostBoards || shape[kDelay] > kMostDelays || shape[kRound] > kMostRounds ||
      shape[kChallenge] > kMostChallenges ||
      shape[kRound] * shape[kChallenge] * shape[kByte] > kMostHeldBytes) {
    responses.source().refuse(
        "shape {} exceeds {} boards, {} delays, {} rounds, {} challenges or {} GiB a board and "
        "delay; split the run",
        describe(shape), kMostBoards, kMostDelays, kMostRounds, kMostChallenges,
        kMostHeldBytes >> 30);
  }
}

void read_readouts(NpyReader& array, std::size_t bits, Readouts& readouts) {
  const Shape& shape = array.shape();
  readouts.reshape(shape[kRound], shape[kChallenge], bits);
  BitMatrix single_bits(bits == 1 ? shape[kChallenge] : 0, 1);
  for (Responses& round : readouts.rounds) {
    read_packed(array, bits == 1 ? single_bits.bytes() : round.bytes(), bits);
    if (bits == 1) round = Responses(single_bits);
  }
}

}  // namespace

bool is_run_archive(const Archive& archive) {
  return archive.has("response_bits") || archive.has("challenge_bits");
}

BitMatrix read_packed_challenges(const Archive& archive) {
  const std::size_t bits = read_width(archive, "challenge_bits", 0, kMostChallengeBits);
  if (bits == 0) return {};
  Archive::Array array = archive.open("challenges");
  require_packed(*array, 2, bits, "challenges");
  if (array->shape().front() > kMostChallenges || array->items() > kMostHeldBytes) {
    array->source().refuse("there are too many challenges; split the run");
  }
  BitMatrix challenges(array->shape().front(), bits);
  read_packed(*array, challenges.bytes(), bits);
  return challenges;
}

Dataset read_run_archive(const Archive& archive, const std::string& name) {
  const std::size_t bits = read_width(archive, "response_bits", 1, kMostResponseBits);
  const auto responses = std::make_shared<Archive::Array>(archive.open("responses"));
  require_packed(**responses, kAxes, bits, "boards, delays, rounds, challenges");
  require_within_limits(**responses);
  const Shape& shape = (*responses)->shape();
  const std::vector<std::uint32_t> delays = read_delays(archive, shape[kDelay]);

  Dataset data{.boards = read_boards(archive, name, shape[kBoard]),
               .delays = delays,
               .rounds = shape[kRound],
               .response_bits = bits,
               .challenges = read_packed_challenges(archive)};
  std::ranges::sort(data.delays);
  const std::string packed(describe(Encoding::kBytes));
  data.readings = {{"npz", data.challenges.width() == 0 ? "" : packed, packed}};
  if (data.challenges.width() == 0) data.challenges = BitMatrix(shape[kChallenge], 0);
  if (data.challenges.rows() != shape[kChallenge]) {
    archive.file().refuse("there are {} challenges but responses to {}; make them agree",
                          data.challenges.rows(), shape[kChallenge]);
  }
  data.deliver = [responses, bits, delays, ascending = data.delays](const Dataset::Sink& sink) {
    Readouts readouts;
    for (std::size_t board = 0; board < (*responses)->shape()[kBoard]; ++board) {
      for (const std::uint32_t delay : delays) {
        read_readouts(**responses, bits, readouts);
        sink(board, std::ranges::find(ascending, delay) - ascending.begin(), readouts);
      }
    }
  };
  return data;
}

}  // namespace pufstation::exchange
