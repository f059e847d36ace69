#include "host/store/enrollment_pairs.hpp"

#include <xxhash.h>

#include <algorithm>
#include <unordered_set>

namespace pufstation::store {
namespace {

// Spending rewrites a row, so rows are kept short.
constexpr std::size_t kMostRowBytes = 32'768;

std::int64_t checksum(ByteSpan challenges, ByteSpan responses, std::size_t count) {
  return static_cast<std::int64_t>(
      XXH3_64bits_withSeed(responses.data(), responses.size(),
                           XXH3_64bits_withSeed(challenges.data(), challenges.size(), count)));
}

// Of a row that starts with these columns: count, checksum, challenges, responses.
bool is_intact(const Statement& row) {
  return row.integer(1) == checksum(row.blob(2), row.blob(3), row.integer(0));
}

// Two stations can draw the same short challenge for one board, and merge their databases later.
std::unordered_set<std::string> short_spent_challenges(Database& database, std::string_view serial,
                                                       std::size_t bits) {
  std::unordered_set<std::string> spent;
  if (bits >= 64) return spent;
  const std::size_t size = bytes_for(bits);
  Statement rows = database.query(
      "SELECT substr(challenges, 1, spent * ?) FROM enrollments AS e "
      "JOIN enrollment_schemes AS s ON s.id = scheme_id JOIN enrollment_pairs ON enrollment_id = "
      "e.id "
      "WHERE serial = ? AND challenge_bits = ? AND spent > 0",
      size, serial, bits);
  while (rows.step()) {
    for (ByteSpan left = rows.blob(0); left.size() >= size; left = left.subspan(size)) {
      spent.emplace(left.begin(), left.begin() + size);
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
    const ByteSpan responses = part.bytes();
    database.execute("INSERT INTO enrollment_pairs VALUES (?, ?, ?, 0, ?, ?, ?)", random_id(),
                     enrollment_id, count, checksum(challenges, responses, count), challenges,
                     responses);
  }
}

std::uint64_t pairs_left(Database& database, std::int64_t enrollment_id) {
  return database.integer("SELECT sum(count - spent) FROM enrollment_pairs WHERE enrollment_id = ?",
                          enrollment_id);
}

std::optional<Pairs> spend_pairs(Database& database, const Enrollment& enrollment,
                                 const PufSpec& puf, std::size_t count) {
  Pairs pairs{BitMatrix(0, puf.challenge_bits), Responses(count, puf.response_bits)};
  const std::size_t size = pairs.challenges.row_bytes();
  std::unordered_set<std::string> used =
      short_spent_challenges(database, enrollment.serial, puf.challenge_bits);
  while (pairs.challenges.rows() < count) {
    Statement row = database.query(
        "SELECT count, checksum, challenges, responses, id, spent FROM enrollment_pairs "
        "WHERE enrollment_id = ? AND spent < count ORDER BY id LIMIT 1",
        enrollment.id);
    if (!row.step()) return std::nullopt;
    const std::int64_t id = row.integer(4);
    const std::size_t end = row.integer(0);
    std::size_t next = is_intact(row) ? row.integer(5) : end;
    for (; next < end && pairs.challenges.rows() < count; ++next) {
      const ByteSpan challenge = row.blob(2).subspan(next * size, size);
      if (!used.emplace(challenge.begin(), challenge.end()).second) continue;
      pairs.responses.copy_from(row.blob(3), next, pairs.challenges.rows(), 1);
      pairs.challenges.append(challenge);
    }
    row.reset();
    database.execute("UPDATE enrollment_pairs SET spent = ? WHERE id = ?", std::min(next, end), id);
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
      "SELECT count, checksum, challenges, responses, serial FROM enrollments AS e "
      "JOIN enrollment_pairs ON enrollment_id = e.id WHERE state = 0 AND spent < count ORDER BY "
      "serial");
  std::vector<std::string> serials;
  while (rows.step()) {
    if (!is_intact(rows) && (serials.empty() || serials.back() != rows.text(4))) {
      serials.push_back(rows.text(4));
    }
  }
  return serials;
}

}  // namespace pufstation::store
