#include "host/store/enrollment_pairs.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/store/checksum.hpp"

namespace pufstation::store {
namespace {

// Spending rewrites a row, so rows are kept short.
constexpr std::size_t kMostRowBytes = 32'768;

// The leading columns of a row.
struct Tally {
  std::int64_t id = 0;
  std::int64_t enrollment_id = 0;
  std::size_t count = 0;
  std::size_t spent = 0;

  static Tally of(const Statement& row) {
    Tally tally;
    row.read(tally.id, tally.enrollment_id, tally.count, tally.spent);
    return tally;
  }
  std::int64_t checksum() const { return checksum_values(id, enrollment_id, count, spent); }
};
enum Column { kSpentChecksum = 4, kChecksum, kChallenges, kResponses, kAfterRow };

bool is_tally_intact(const Statement& row) {
  return row.integer(kSpentChecksum) == Tally::of(row).checksum();
}

bool is_intact(const Statement& row) {
  return is_tally_intact(row) &&
         row.integer(kChecksum) == checksum_values(row.blob(kChallenges), row.blob(kResponses));
}

// How many pairs `row` has spent, given a sound tally of the same pairs. A damaged number is found
// again from its checksum; failing that, any pair may have been sent.
std::size_t known_spent(const Statement& row, Tally sound) {
  if (is_tally_intact(row)) return Tally::of(row).spent;
  sound.spent = 0;
  while (sound.spent < sound.count && sound.checksum() != row.integer(kSpentChecksum))
    ++sound.spent;
  return sound.spent;
}

void write_row(Database& database, const Tally& tally, ByteSpan challenges, ByteSpan responses) {
  database.execute("INSERT INTO enrollment_pairs VALUES (?, ?, ?, ?, ?, ?, ?, ?)", tally.id,
                   tally.enrollment_id, tally.count, tally.spent, tally.checksum(),
                   checksum_values(challenges, responses), challenges, responses);
}

// Our row is found by its id or, in case that is what is damaged, by its contents.
void merge_intact_row(Database& target, const Statement& theirs) {
  Tally tally = Tally::of(theirs);
  Statement ours = target.query(
      "SELECT * FROM enrollment_pairs WHERE id = ? OR (enrollment_id = ? AND checksum = ?)",
      tally.id, tally.enrollment_id, theirs.integer(kChecksum));
  if (ours.step()) {
    const Tally held = Tally::of(ours);
    if (is_intact(ours) && held.spent >= tally.spent) return;
    tally.spent = std::max(tally.spent, known_spent(ours, tally));
    ours.reset();
    target.execute("DELETE FROM enrollment_pairs WHERE id = ?", held.id);
  }
  write_row(target, tally, theirs.blob(kChallenges), theirs.blob(kResponses));
}

// A short challenge can be drawn twice for one chip: at two stations, or under two serials.
std::unordered_set<std::string> short_spent_challenges(Database& database,
                                                       const std::set<std::string>& serials,
                                                       std::size_t bits) {
  std::unordered_set<std::string> spent;
  const std::size_t size = bytes_for(bits);
  Statement rows = database.query(
      "SELECT p.* FROM enrollments AS e JOIN enrollment_schemes AS s ON s.id = scheme_id "
      "JOIN enrollment_pairs AS p ON enrollment_id = e.id WHERE serial = ? AND challenge_bits = ?");
  for (const std::string& serial : serials) {
    for (rows.bind(serial, bits); rows.step();) {
      ByteSpan left = rows.blob(kChallenges);
      if (is_tally_intact(rows))
        left = left.first(std::min(left.size(), Tally::of(rows).spent * size));
      for (; left.size() >= size; left = left.subspan(size)) {
        spent.emplace(left.begin(), left.begin() + size);
      }
    }
  }
  return spent;
}

}  // namespace

void add_pairs(Database& database, std::int64_t enrollment_id, const Pairs& pairs) {
  const std::size_t row_pairs = kMostRowBytes / pairs.challenges.row_bytes();
  for (std::size_t first = 0; first < pairs.challenges.rows(); first += row_pairs) {
    const std::size_t count = std::min(row_pairs, pairs.challenges.rows() - first);
    const ByteSpan challenges = pairs.challenges.bytes(first, count);
    Responses part(count, pairs.responses.width());
    part.copy_from(pairs.responses.bytes(), first, 0, count);
    write_row(database, {random_id(), enrollment_id, count}, challenges, part.bytes());
  }
}

std::uint64_t pairs_left(Database& database, std::int64_t enrollment_id) {
  Statement rows = database.query(
      "SELECT id, enrollment_id, count, spent, spent_checksum FROM enrollment_pairs "
      "WHERE enrollment_id = ?",
      enrollment_id);
  std::uint64_t left = 0;
  while (rows.step()) {
    if (!is_tally_intact(rows))
      fail_as_damaged(database, "the count of a board's spent challenges");
    const Tally tally = Tally::of(rows);
    left += tally.count - tally.spent;
  }
  return left;
}

std::set<std::string> PairSpender::serials_of_chip(const Enrollment& enrollment) {
  if (signatures_.empty()) {
    for (Statement rows = database_.query("SELECT serial, signature FROM enrollments");
         rows.step();) {
      auto& [serial, signature] = signatures_.emplace_back();
      rows.read(serial, signature);
    }
  }
  std::set<std::string> serials = {enrollment.serial};
  for (const auto& [serial, signature] : signatures_) {
    if (are_within(signature, enrollment.signature, kSameChipDistance)) serials.insert(serial);
  }
  return serials;
}

std::optional<Pairs> PairSpender::spend(const Enrollment& enrollment, const PufSpec& puf,
                                        std::size_t count) {
  Pairs pairs{BitMatrix(0, puf.challenge_bits), Responses(count, puf.response_bits)};
  const std::size_t size = pairs.challenges.row_bytes();
  std::unordered_set<std::string> used;
  if (puf.challenge_bits < 64) {
    used = short_spent_challenges(database_, serials_of_chip(enrollment), puf.challenge_bits);
  }
  Statement rows = database_.query(
      "SELECT * FROM enrollment_pairs WHERE enrollment_id = ? AND spent < count ORDER BY id",
      enrollment.id);
  std::vector<Tally> raised;
  while (pairs.challenges.rows() < count) {
    if (!rows.step()) return std::nullopt;
    if (!is_intact(rows)) continue;
    Tally& tally = raised.emplace_back(Tally::of(rows));
    for (; tally.spent < tally.count && pairs.challenges.rows() < count; ++tally.spent) {
      const ByteSpan challenge = rows.blob(kChallenges).subspan(tally.spent * size, size);
      if (!used.emplace(challenge.begin(), challenge.end()).second) continue;
      pairs.responses.copy_from(rows.blob(kResponses), tally.spent, pairs.challenges.rows(), 1);
      pairs.challenges.append(challenge);
    }
  }
  rows.reset();
  for (const Tally& tally : raised) {
    database_.execute("UPDATE enrollment_pairs SET spent = ?, spent_checksum = ? WHERE id = ?",
                      tally.spent, tally.checksum(), tally.id);
  }
  return pairs;
}

void append_issued_challenges(Database& database, std::string_view serial, BitMatrix& challenges) {
  Statement rows = database.query(
      "SELECT challenges FROM enrollments AS e JOIN enrollment_schemes AS s ON s.id = scheme_id "
      "JOIN enrollment_pairs ON enrollment_id = e.id WHERE serial = ? AND challenge_bits = ?",
      serial, challenges.width());
  const std::size_t size = challenges.row_bytes();
  while (rows.step()) {
    for (ByteSpan left = rows.blob(0); left.size() >= size; left = left.subspan(size)) {
      challenges.append(left.first(size));
    }
  }
}

std::vector<std::string> serials_with_damaged_pairs(Database& database) {
  Statement rows = database.query(
      "SELECT p.*, coalesce(serial, 'an unknown board') FROM enrollment_pairs AS p "
      "LEFT JOIN enrollments AS e ON e.id = enrollment_id WHERE coalesce(state, 0) = 0");
  std::set<std::string> serials;
  while (rows.step()) {
    if (!is_intact(rows)) serials.insert(rows.text(kAfterRow));
  }
  return {serials.begin(), serials.end()};
}

void merge_pairs(Database& target, Database& source) {
  if (const auto serials = serials_with_damaged_pairs(source); !serials.empty()) {
    throw Failure(
        "{} has damaged pairs of {}; nothing was merged, so first merge an intact copy into it, "
        "or 'enroll --replace' there",
        source.path().string(), list_some(serials));
  }
  // What is still damaged belongs to an enrollment that has ended, and is left behind.
  for (Statement rows = source.query("SELECT * FROM enrollment_pairs"); rows.step();) {
    if (is_intact(rows)) merge_intact_row(target, rows);
  }
}

}  // namespace pufstation::store
