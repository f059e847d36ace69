#include "host/store/enrollments.hpp"

#include <bit>

#include "host/base/error.hpp"
#include "host/base/random.hpp"
#include "host/base/text.hpp"
#include "host/store/checksum.hpp"

namespace pufstation::store {
namespace {

using State = Enrollment::State;

// Calls `use` with the scheme's fields, in the order of the table's columns.
template <class SchemeReference, class Use>
auto with_columns(SchemeReference& scheme, Use use) {
  auto& settings = scheme.settings;
  auto& puf = settings.puf;
  return use(scheme.image, scheme.simulated, puf.name, puf.description, puf.fabric, puf.variant,
             puf.shape, puf.chains, puf.taps, puf.default_delay, puf.challenge_bits,
             puf.response_bits, settings.votes, settings.delays.front(), settings.settle_cycles);
}

std::int64_t checksum(const Scheme& scheme) {
  return with_columns(scheme, [](const auto&... fields) { return checksum_values(fields...); });
}

std::int64_t checksum(const Enrollment& enrollment) {
  return checksum_values(enrollment.id, enrollment.scheme_id, static_cast<int>(enrollment.state),
                         enrollment.signature, enrollment.tuning);
}

std::int64_t figures_checksum(const Enrollment& enrollment) {
  // Adding 0 drops the sign of a negative zero, which SQLite does not keep.
  const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value + 0.0); };
  const ChipFigures& figures = enrollment.figures;
  return checksum_values(enrollment.simulated, enrollment.created_at, figures.measured_bits,
                         bits(figures.ones), bits(figures.voted_error),
                         bits(figures.error_clustering));
}

// Of a row that starts with these columns: id, scheme_id, responses, checksum.
ByteSpan survey_in(const Statement& row, const Database& database) {
  if (row.integer(3) != checksum_values(row.integer(0), row.integer(1), row.blob(2))) {
    fail_as_damaged(database, "the survey of an enrolled chip");
  }
  return row.blob(2);
}

template <class... Values>
std::vector<Enrollment> select_enrollments(Database& database, const std::string& clause,
                                           const Values&... values) {
  Statement rows = database.query(
      "SELECT state, id, scheme_id, serial, simulated, created_at, signature, tuning, "
      "measured_bits, ones, voted_error, error_clustering, temperature, voltage, checksum, "
      "figures_checksum FROM enrollments " +
          clause,
      values...);
  Statement tags(database.handle(),
                 "SELECT tag FROM enrollment_tags WHERE enrollment_id = ? ORDER BY rowid");
  std::vector<Enrollment> enrollments;
  while (rows.step()) {
    Enrollment& found = enrollments.emplace_back();
    ChipFigures& figures = found.figures;
    int state = 0;
    rows.read(state, found.id, found.scheme_id, found.serial, found.simulated, found.created_at,
              found.signature, found.tuning, figures.measured_bits, figures.ones,
              figures.voted_error, figures.error_clustering, found.conditions.temperature,
              found.conditions.voltage);
    found.state = State{state};
    if (rows.integer(14) != checksum(found) || rows.integer(15) != figures_checksum(found)) {
      fail_as_damaged(database, "the enrollment of " + printable(found.serial));
    }
    for (tags.bind(found.id); tags.step();) found.conditions.tags.push_back(tags.text(0));
  }
  return enrollments;
}

}  // namespace

std::int64_t Scheme::id() const {
  const PufSpec& puf = settings.puf;
  return static_cast<std::int64_t>(derive_seed(seed_from_text(image), simulated, puf.fabric,
                                               puf.variant, seed_from_text(puf.shape), puf.chains,
                                               puf.challenge_bits, settings.votes,
                                               settings.delays.front(), settings.settle_cycles));
}

bool are_within(ByteSpan one, ByteSpan other, double distance) {
  return one.size() == other.size() && hamming_distance(one, other) <= distance * 8 * one.size();
}

bool is_same_board(const Enrollment& one, const Enrollment& other) {
  const double noise = one.figures.voted_error + other.figures.voted_error;
  return one.simulated == other.simulated &&
         (one.serial == other.serial ||
          are_within(one.signature, other.signature, kDriftDistance + noise));
}

std::int64_t random_id() { return static_cast<std::int64_t>(secure_seed()); }

void save_scheme(Database& database, const Scheme& scheme) {
  with_columns(scheme, [&](const auto&... fields) {
    database.execute(
        "INSERT OR IGNORE INTO enrollment_schemes "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        scheme.id(), fields..., checksum(scheme));
  });
}

std::vector<Scheme> list_schemes(Database& database) {
  std::vector<Scheme> schemes;
  for (Statement rows = database.query("SELECT * FROM enrollment_schemes ORDER BY id");
       rows.step();) {
    Scheme& scheme = schemes.emplace_back();
    std::int64_t id = 0;
    std::int64_t stored_checksum = 0;
    with_columns(scheme, [&](auto&... fields) { rows.read(id, fields..., stored_checksum); });
    if (id != scheme.id() || stored_checksum != checksum(scheme)) {
      fail_as_damaged(database, "the record of an enrolled PUF");
    }
  }
  return schemes;
}

void add_enrollment(Database& database, const Enrollment& enrollment) {
  const ChipFigures& figures = enrollment.figures;
  database.execute(
      "INSERT INTO enrollments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      enrollment.id, enrollment.scheme_id, static_cast<int>(enrollment.state), enrollment.signature,
      enrollment.tuning, checksum(enrollment), enrollment.serial, enrollment.simulated,
      enrollment.created_at, figures.measured_bits, figures.ones, figures.voted_error,
      figures.error_clustering, figures_checksum(enrollment), enrollment.conditions.temperature,
      enrollment.conditions.voltage);
  for (const std::string& tag : enrollment.conditions.tags) {
    database.execute("INSERT OR IGNORE INTO enrollment_tags VALUES (?, ?)", enrollment.id, tag);
  }
}

void raise_state(Database& database, std::int64_t enrollment_id, Enrollment::State state) {
  std::optional<Enrollment> enrollment = find_enrollment(database, enrollment_id);
  if (!enrollment || enrollment->state >= state) return;
  enrollment->state = state;
  database.execute("UPDATE enrollments SET state = ?, checksum = ? WHERE id = ?",
                   static_cast<int>(state), checksum(*enrollment), enrollment_id);
}

std::optional<Enrollment> find_enrollment(Database& database, std::int64_t id) {
  std::vector<Enrollment> found = select_enrollments(database, "WHERE id = ?", id);
  if (found.empty()) return std::nullopt;
  return std::move(found.front());
}

// Here and below, a state selects a row only after its checksum has vouched for it.
std::optional<Enrollment> current_enrollment(Database& database, std::string_view serial,
                                             bool simulated) {
  for (Enrollment& found :
       select_enrollments(database, "WHERE serial = ? ORDER BY state, created_at DESC", serial)) {
    if (found.simulated == simulated && found.state != State::kReplaced) return std::move(found);
  }
  return std::nullopt;
}

std::vector<Enrollment> list_enrollments(Database& database) {
  return select_enrollments(database, "ORDER BY serial, simulated, created_at, state DESC");
}

void for_each_signature(
    Database& database, const Scheme& scheme,
    const std::function<void(std::int64_t id, ByteSpan signature, ByteSpan tuning)>& visit) {
  const std::int64_t wanted = scheme.id();
  Statement rows =
      database.query("SELECT id, scheme_id, state, signature, tuning, checksum FROM enrollments");
  while (rows.step()) {
    const std::int64_t id = rows.integer(0);
    const std::int64_t scheme_id = rows.integer(1);
    const std::int64_t state = rows.integer(2);
    const ByteSpan signature = rows.blob(3);
    const ByteSpan tuning = rows.blob(4);
    if (rows.integer(5) != checksum_values(id, scheme_id, state, signature, tuning)) {
      fail_as_damaged(database, "an enrollment");
    }
    if (scheme_id == wanted && state != static_cast<int>(State::kReplaced))
      visit(id, signature, tuning);
  }
}

void save_survey(Database& database, std::int64_t id, std::int64_t scheme_id, ByteSpan responses) {
  database.execute("REPLACE INTO enrollment_surveys VALUES (?, ?, ?, ?)", id, scheme_id, responses,
                   checksum_values(id, scheme_id, responses));
}

void delete_survey(Database& database, std::int64_t id) {
  database.execute("DELETE FROM enrollment_surveys WHERE id = ?", id);
}

std::vector<Bytes> sample_surveys(Database& database, const Scheme& scheme, std::size_t most) {
  Statement rows = database.query(
      "SELECT s.* FROM enrollment_surveys AS s LEFT JOIN enrollments USING (id) "
      "WHERE s.scheme_id = ? AND coalesce(state, 0) = 0 ORDER BY s.id LIMIT ?",
      scheme.id(), most);
  std::vector<Bytes> surveys;
  while (rows.step()) {
    const ByteSpan responses = survey_in(rows, database);
    surveys.emplace_back(responses.begin(), responses.end());
  }
  return surveys;
}

void for_each_survey(
    Database& database,
    const std::function<void(std::int64_t id, std::int64_t scheme_id, ByteSpan responses)>& visit) {
  for (Statement rows = database.query("SELECT * FROM enrollment_surveys"); rows.step();) {
    visit(rows.integer(0), rows.integer(1), survey_in(rows, database));
  }
}

std::vector<std::string> check_enrollment_records(Database& database) {
  std::vector<std::string> errors;
  const auto attempt = [&](const auto& read) {
    try {
      read();
    } catch (const Failure& damage) {
      errors.emplace_back(damage.what());
    }
  };
  attempt([&] { list_schemes(database); });
  attempt([&] { list_enrollments(database); });
  attempt([&] { for_each_survey(database, [](std::int64_t, std::int64_t, ByteSpan) {}); });
  return errors;
}

void fail_as_damaged(const Database& database, std::string_view what) {
  throw Failure("{} is damaged; restore a copy of {}", what, database.path().string());
}

}  // namespace pufstation::store
