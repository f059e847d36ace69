#include "host/exchange/arrays/array_reader.hpp"

#include <algorithm>
#include <array>

#include "host/base/wording.hpp"
#include "host/exchange/arrays/bit_array.hpp"
#include "host/exchange/names.hpp"

namespace pufstation::exchange {
namespace {

// Where one axis of the responses lies in a BitArray.
struct Extent {
  std::size_t length = 1;
  std::size_t stride = 0;
};

struct View {
  std::array<Extent, 4> extents;
  std::size_t start = 0;

  Extent& operator[](Axis axis) { return extents[static_cast<std::size_t>(axis)]; }
  const Extent& operator[](Axis axis) const { return extents[static_cast<std::size_t>(axis)]; }
};

View view_of(const BitArray& array, const std::vector<Axis>& axes, const ByteSource& source) {
  if (axes.size() != array.shape.size() ||
      std::set<Axis>(axes.begin(), axes.end()).size() != axes.size()) {
    source.refuse("shape {} needs {} different axes; name them as in --axes boards,rounds,bits",
                  describe(array.shape), array.shape.size());
  }
  if (array.encoding == Encoding::kBytes && axes.back() != Axis::kBits) {
    source.refuse("packed bytes must run along the last axis; end --axes with bits");
  }
  View view;
  for (std::size_t axis = axes.size(), stride = 1; axis-- > 0; stride *= array.shape[axis]) {
    view[axes[axis]] = {array.shape[axis], stride};
  }
  return view;
}

Responses gather(const BitArray& array, const View& view, std::size_t start) {
  const Extent challenges = view[Axis::kChallenges];
  const Extent bits = view[Axis::kBits];
  const std::size_t stride = Responses::stride_bits(bits.length);
  Responses responses(challenges.length, bits.length);
  for (std::size_t at = 0; at < challenges.length; ++at, start += challenges.stride) {
    if (bits.stride == 1 && bits.length > 1) {
      copy_bits(array.bits, start, responses.bytes(), at * stride, bits.length);
      continue;
    }
    for (std::size_t bit = 0; bit < bits.length; ++bit) {
      responses.set(at, bit, get_bit(array.bits, start + bit * bits.stride));
    }
  }
  return responses;
}

// Without `challenges` of their own, the responses answer a separate file's, or unknown ones.
void add_responses(const BitArray& array, View view, const BitMatrix& challenges, Reading reading,
                   const ByteSource& source, Collector& collector) {
  const std::size_t listed = std::max(challenges.rows(), collector.separate_challenges());
  Extent& bits = view[Axis::kBits];
  if (listed > 1 && view[Axis::kChallenges].stride == 0 && bits.length % listed == 0) {
    bits.length /= listed;
    view[Axis::kChallenges] = {listed, bits.length * bits.stride};
  }
  const std::size_t count = view[Axis::kChallenges].length;
  if (listed != 0 && listed != count) {
    source.refuse("it has {} for {}; make them agree", counted(count, "response"),
                  counted(listed, "challenge"));
  }
  const std::size_t given_bits = collector.options().response.bits;
  if (array.encoding == Encoding::kBytes && 8 * bytes_for(given_bits) == bits.length) {
    bits.length = given_bits;
  }
  if (given_bits != 0 && given_bits != bits.length) {
    source.refuse("its responses have {}; correct --response-bits", counted(bits.length, "bit"));
  }
  reading.responses = describe(array.encoding);
  collector.declare(std::move(reading), {.bits = challenges.width()}, bits.length);
  std::vector<std::uint32_t> numbers;
  if (challenges.width() > 0) numbers = collector.identify(challenges);
  while (numbers.size() < count) numbers.push_back(collector.identify_position(numbers.size()));

  const Extent boards = view[Axis::kBoards];
  const Extent rounds = view[Axis::kRounds];
  const std::string& name = collector.own_board().serial;
  for (std::size_t board = 0; board < boards.length; ++board) {
    const std::uint32_t number =
        collector.board(boards.stride == 0 ? name : numbered_name(name, board), std::nullopt);
    for (std::size_t round = 0; round < rounds.length; ++round) {
      Series& series = collector.series(number, 0, round);
      for (const std::uint32_t challenge : numbers) series.add_challenge(challenge);
      series.add_responses(
          gather(array, view, view.start + board * boards.stride + round * rounds.stride));
    }
  }
}

std::vector<Axis> axes_of_bare_array(const Shape& shape, const ByteSource& source,
                                     const Collector& collector) {
  const ReadOptions& options = collector.options();
  if (!options.axes.empty()) return options.axes;
  if (shape.size() > 2) {
    source.refuse("shape {} could be read in several ways; name its axes, as in --axes {}",
                  describe(shape), "boards,rounds,bits (or challenges)");
  }
  const bool one_row = shape.size() == 2 && shape[0] == 1;
  if (!options.rows && collector.separate_challenges() == 0 && !one_row) {
    source.refuse(
        "a row of shape {} could be one challenge's response, a round, a board or part of one "
        "response; add --rows challenges, rounds, boards or parts, or --challenges FILE",
        describe(shape));
  }
  const Axis rows = options.rows.value_or(one_row ? Axis::kRounds : Axis::kChallenges);
  if (shape.size() == 1 || rows == Axis::kBits) return {rows};
  return {rows, Axis::kBits};
}

// A table of pairs: the first columns are the challenge.
void read_pair_array(const BitArray& array, const ByteSource& source, Collector& collector) {
  const std::size_t challenge_bits = collector.options().challenge.bits;
  if (array.shape.size() != 2 || array.shape[1] <= challenge_bits) {
    source.refuse(
        "shape {} has no room for {} challenge bits and a response; drop --challenge-bits",
        describe(array.shape), challenge_bits);
  }
  View view = view_of(array, {Axis::kChallenges, Axis::kBits}, source);
  view.start = challenge_bits;
  view[Axis::kBits].length -= challenge_bits;
  add_responses(array, view, array.columns(0, challenge_bits),
                {"NumPy array", std::string(describe(array.encoding))}, source, collector);
}

}  // namespace

void read_array(NpyReader& reader, Collector& collector) {
  const ReadOptions& options = collector.options();
  const ByteSource& source = reader.source();
  const auto read_bits = [&] {
    return read_bit_array(reader, "response", options.response.encoding, Encoding::kBits, true);
  };
  if (options.challenge.bits != 0 && collector.separate_challenges() == 0) {
    return read_pair_array(read_bits(), source, collector);
  }
  const std::vector<Axis> axes = axes_of_bare_array(reader.shape(), source, collector);
  BitArray array = read_bits();
  if (axes == std::vector{Axis::kBits}) array.shape = {array.shape.front() * array.row_bits()};
  add_responses(array, view_of(array, axes, source), {}, {"NumPy array"}, source, collector);
}

void read_array_archive(const Archive& archive, Collector& collector) {
  const std::vector<std::string> names = archive.names();
  if (names.size() == 1 && names.front() != "challenges") {
    return read_array(*archive.open(names.front()), collector);
  }
  const ReadOptions& options = collector.options();
  const bool is_pypuf = archive.has("information");
  Archive::Array responses = archive.open(is_pypuf ? "information" : "responses");
  std::vector<Axis> axes = options.axes;
  if (axes.empty()) {
    axes = {Axis::kChallenges, Axis::kBits, Axis::kRounds};
    axes.resize(std::min(axes.size(), responses->shape().size()));
    if (responses->shape().size() > axes.size()) {
      responses->source().refuse(
          "shape {} is not pypuf's; add challenge_bits and response_bits to "
          "make it a run, or name the axes with --axes",
          describe(responses->shape()));
    }
  }
  const BitArray challenges = read_bit_array(*archive.open("challenges"), "challenge",
                                             options.challenge.encoding, Encoding::kSigns, true);
  const Encoding all_ones =
      challenges.encoding == Encoding::kSigns ? Encoding::kSigns : Encoding::kBits;
  const BitArray bits =
      read_bit_array(*responses, "response", options.response.encoding, all_ones, true);
  add_responses(bits, view_of(bits, axes, responses->source()),
                challenges.rows_of(options.challenge.bits, archive.file()),
                {"pypuf", std::string(describe(challenges.encoding))}, responses->source(),
                collector);
}

}  // namespace pufstation::exchange
