#include "host/exchange/text/table_reader.hpp"

#include "host/base/csv_cell.hpp"
#include "host/base/wording.hpp"
#include "host/exchange/names.hpp"
#include "host/exchange/text/table.hpp"

namespace pufstation::exchange {
namespace {

// Finds the series that a row belongs to, from its board, delay, round and simulated columns.
class RowLabels {
 public:
  RowLabels(const Table& table, Collector& collector) : table_(table), collector_(collector) {
    for (const Role role : {Role::kBoard, Role::kDelay, Role::kRound, Role::kSimulated}) {
      if (table.has(role)) previous_.emplace_back(role, "");
    }
  }

  // For the table's current row. `unnamed_board` serves if there is no board column.
  Series& find(std::string_view unnamed_board) {
    const std::string_view serial =
        table_.has(Role::kBoard) ? from_csv_cell(table_.cell(Role::kBoard)) : unnamed_board;
    if (serial != serial_ || serial.empty()) {
      if (const std::string fault = fault_of_name(serial); !fault.empty()) {
        table_.lines().refuse(table_.line(), "{}", fault);
      }
      serial_ = serial;
    }
    const auto delay = static_cast<std::uint32_t>(number(Role::kDelay).value_or(0));
    return collector_.series(collector_.board(serial, simulated()), delay, number(Role::kRound));
  }

  // The same, but quick while the labels stay as they were.
  Series& find() {
    bool same = series_ != nullptr;
    for (auto& [role, text] : previous_) {
      if (text == table_.cell(role)) continue;
      text = table_.cell(role);
      same = false;
    }
    if (!same) series_ = &find(collector_.own_board().serial);
    return *series_;
  }

 private:
  std::optional<std::uint64_t> number(Role role) const {
    if (!table_.has(role)) return std::nullopt;
    const std::optional<std::uint64_t> value = parse_whole_number(table_.cell(role));
    if (value && *value <= UINT32_MAX) return value;
    table_.lines().refuse(table_.line(),
                          "the {} '{}' is not a whole number; correct the row, or ignore that "
                          "column with --columns",
                          name_of(role), excerpt(table_.cell(role)));
  }

  std::optional<bool> simulated() const {
    if (!table_.has(Role::kSimulated)) return std::nullopt;
    const std::string word = lower_case(table_.cell(Role::kSimulated));
    if (word.empty() || word == "unknown") return std::nullopt;
    if (word == "true" || word == "yes") return true;
    if (word == "false" || word == "no") return false;
    if (const std::uint64_t value = parse_whole_number(word).value_or(2); value < 2)
      return value == 1;
    table_.lines().refuse(table_.line(), "simulated is '{}'; write true, false or nothing",
                          excerpt(word));
  }

  const Table& table_;
  Collector& collector_;
  std::vector<std::pair<Role, std::string>> previous_;
  std::string serial_;
  Series* series_ = nullptr;
};

void read_pairs(Table& table, Collector& collector) {
  constexpr std::size_t kBatch = 1024;
  Field challenge = table.field(Role::kChallenge);
  const bool signs = challenge.encoding() == Encoding::kSigns;
  Field response = table.field(Role::kResponse, signs ? Encoding::kSigns : Encoding::kBits);
  collector.declare({table.description(), challenge.description(), response.description()},
                    {.bits = challenge.bits()}, response.bits());
  RowLabels labels(table, collector);
  BitMatrix batch(kBatch, challenge.bits());
  std::vector<Series*> owners;
  do {
    for (owners.clear(); owners.size() < kBatch && table.next();) {
      copy_bytes(challenge.read(table.cells(), table.line()), batch.row(owners.size()));
      owners.push_back(&labels.find());
      owners.back()->add_response(response.read(table.cells(), table.line()));
    }
    if (owners.size() < kBatch) batch = batch.slice(0, owners.size());
    const std::vector<std::uint32_t> numbers = collector.identify(batch);
    for (std::size_t at = 0; at < owners.size(); ++at) owners[at]->add_challenge(numbers[at]);
  } while (owners.size() == kBatch);
}

void read_labelled(Table& table, Field& response, Collector& collector) {
  collector.declare({table.description(), "ids only", response.description()}, {.by_label = true},
                    response.bits());
  for (RowLabels labels(table, collector); table.next();) {
    const std::string_view label = table.cell(Role::kChallengeId);
    if (label.empty()) table.lines().refuse(table.line(), "the challenge id is missing; add it");
    Series& series = labels.find();
    series.add_response(response.read(table.cells(), table.line()));
    series.add_challenge(collector.identify_label(label));
  }
}

// Each row answers the next challenge of its board, delay and round.
void read_successive(Table& table, Field& response, Collector& collector, bool one_only) {
  collector.declare({table.description(), "", response.description()}, {}, response.bits());
  std::set<const Series*> filled;
  const Series* latest = nullptr;
  for (RowLabels labels(table, collector); table.next();) {
    const ByteSpan bits = response.read(table.cells(), table.line());
    Series& series = labels.find();
    if (one_only && series.size() > 0) {
      table.lines().file().refuse(
          "there are no challenges, so a line could be one challenge's response, a round, a board "
          "or part of one response; add --rows challenges, rounds, boards or parts, or "
          "--challenges FILE");
    }
    series.add_challenge(collector.identify_position(series.size()));
    series.add_response(bits);
    if (std::exchange(latest, &series) != &series) filled.insert(&series);
  }
  for (const Series* series : filled) {
    if (series->size() >= collector.separate_challenges()) continue;
    table.lines().file().refuse("it has {} for {}; make the files agree",
                                counted(series->size(), "response"),
                                counted(collector.separate_challenges(), "challenge"));
  }
}

// A row of `bits` holds the response to one challenge, or to all that a separate file lists.
void declare_row(const Table& table, const Field& response, Collector& collector,
                 std::size_t bits) {
  const std::size_t challenges = std::max<std::size_t>(collector.separate_challenges(), 1);
  if (bits % challenges != 0) {
    table.lines().file().refuse("{} bits cannot be the responses to {} challenges; check --rows",
                                bits, challenges);
  }
  collector.declare({table.description(), "", response.description()}, {}, bits / challenges);
}

void add_row(Series& series, ByteSpan row, Collector& collector) {
  const std::size_t width = series.responses().width();
  Bytes one(bytes_for(width));
  for (std::size_t at = 0; at < std::max<std::size_t>(collector.separate_challenges(), 1); ++at) {
    copy_bits(row, at * width, one, 0, width);
    series.add_challenge(collector.identify_position(at));
    series.add_response(one);
  }
}

void read_rounds_or_boards(Table& table, Field& response, Collector& collector, Axis rows) {
  declare_row(table, response, collector, response.bits());
  RowLabels labels(table, collector);
  for (std::size_t row = 0; table.next(); ++row) {
    const ByteSpan bits = response.read(table.cells(), table.line());
    add_row(rows == Axis::kRounds ? labels.find()
                                  : labels.find(numbered_name(collector.own_board().serial, row)),
            bits, collector);
  }
}

// The whole file is one row. Only its last line may be short.
void read_parts(Table& table, Field& response, Collector& collector) {
  if (table.has(Role::kBoard) || table.has(Role::kDelay) || table.has(Role::kRound)) {
    table.lines().file().refuse("a table with such columns is not one response; check --rows");
  }
  Bytes whole;
  std::size_t bits = 0;
  for (std::uint64_t short_line = 0; table.next();) {
    if (short_line != 0) {
      table.lines().refuse({.number = short_line}, "it has fewer than {} bits; correct the line",
                           response.bits());
    }
    std::size_t found = 0;
    const ByteSpan part = response.read_at_most(table.cells(), table.line(), found);
    if (found < response.bits()) short_line = table.line().number;
    whole.resize(bytes_for(bits + found));
    copy_bits(part, 0, whole, std::exchange(bits, bits + found), found);
  }
  declare_row(table, response, collector, bits);
  const std::uint32_t board = collector.board(collector.own_board().serial, std::nullopt);
  add_row(collector.series(board, 0, std::nullopt), whole, collector);
}

}  // namespace

void read_table(InputFile& file, Collector& collector) {
  const std::optional<Axis> rows = collector.options().rows;
  Table table(file, collector.options(), Role::kResponse);
  const bool has_challenges = table.has(Role::kChallenge) || table.has(Role::kChallengeId);
  if (has_challenges && rows.value_or(Axis::kChallenges) != Axis::kChallenges) {
    file.refuse("it has challenges, and --rows is for bare responses; drop --rows");
  }
  if (table.has(Role::kChallenge)) return read_pairs(table, collector);

  Field response = table.field(Role::kResponse);
  if (has_challenges) return read_labelled(table, response, collector);
  if (rows == Axis::kBits) return read_parts(table, response, collector);
  if (rows && rows != Axis::kChallenges) {
    return read_rounds_or_boards(table, response, collector, *rows);
  }
  const bool settled = rows || table.has(Role::kRound) || collector.separate_challenges() > 0;
  read_successive(table, response, collector, !settled);
}

}  // namespace pufstation::exchange
