#include "host/store/enrollments.hpp"

#include "host/base/random.hpp"

namespace pufstation::store {
namespace {

template <class... Values>
std::vector<Enrollment> select_enrollments(Database& database, const std::string& clause,
                                           const Values&... values) {
  Statement rows = database.query(
      "SELECT state, id, scheme_id, serial, simulated, created_at, signature, tuning, "
      "measured_bits, ones, voted_error, error_clustering, temperature, voltage "
      "FROM enrollments " +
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
    found.state = Enrollment::State{state};
    for (tags.bind(found.id); tags.step();) found.conditions.tags.push_back(tags.text(0));
  }
  return enrollments;
}

std::optional<Enrollment> first_of(std::vector<Enrollment> enrollments) {
  if (enrollments.empty()) return std::nullopt;
  return std::move(enrollments.front());
}

}  // namespace

std::int64_t Scheme::id() const {
  const PufSpec& puf = settings.puf;
  return static_cast<std::int64_t>(derive_seed(seed_from_text(image), simulated, puf.fabric,
                                               puf.variant, seed_from_text(puf.shape), puf.chains,
                                               puf.challenge_bits, settings.votes,
                                               settings.delays.front(), settings.settle_cycles));
}

std::int64_t random_id() { return static_cast<std::int64_t>(secure_seed()); }

void save_scheme(Database& database, const Scheme& scheme) {
  const Settings& settings = scheme.settings;
  const PufSpec& puf = settings.puf;
  database.execute(
      "INSERT OR IGNORE INTO enrollment_schemes "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      scheme.id(), scheme.image, scheme.simulated, puf.name, puf.description, puf.fabric,
      puf.variant, puf.shape, puf.chains, puf.taps, puf.default_delay, puf.challenge_bits,
      puf.response_bits, settings.votes, settings.delays.front(), settings.settle_cycles);
}

std::vector<Scheme> list_schemes(Database& database) {
  Statement rows = database.query(
      "SELECT image, simulated, puf, description, fabric, variant, shape, chains, taps, "
      "default_delay, challenge_bits, response_bits, votes, delay, settle_cycles "
      "FROM enrollment_schemes ORDER BY id");
  std::vector<Scheme> schemes;
  while (rows.step()) {
    Scheme& scheme = schemes.emplace_back();
    Settings& settings = scheme.settings;
    PufSpec& puf = settings.puf;
    rows.read(scheme.image, scheme.simulated, puf.name, puf.description, puf.fabric, puf.variant,
              puf.shape, puf.chains, puf.taps, puf.default_delay, puf.challenge_bits,
              puf.response_bits, settings.votes, settings.delays.front(), settings.settle_cycles);
  }
  return schemes;
}

void add_enrollment(Database& database, const Enrollment& enrollment) {
  const ChipFigures& figures = enrollment.figures;
  database.execute("INSERT INTO enrollments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                   enrollment.id, enrollment.scheme_id, static_cast<int>(enrollment.state),
                   enrollment.signature, enrollment.tuning, enrollment.serial, enrollment.simulated,
                   enrollment.created_at, figures.measured_bits, figures.ones, figures.voted_error,
                   figures.error_clustering, enrollment.conditions.temperature,
                   enrollment.conditions.voltage);
  for (const std::string& tag : enrollment.conditions.tags) {
    database.execute("INSERT OR IGNORE INTO enrollment_tags VALUES (?, ?)", enrollment.id, tag);
  }
}

void raise_state(Database& database, std::int64_t enrollment_id, Enrollment::State state) {
  database.execute("UPDATE enrollments SET state = ?1 WHERE id = ?2 AND state < ?1",
                   static_cast<int>(state), enrollment_id);
}

std::optional<Enrollment> find_enrollment(Database& database, std::int64_t id) {
  return first_of(select_enrollments(database, "WHERE id = ?", id));
}

std::optional<Enrollment> current_enrollment(Database& database, std::string_view serial,
                                             bool simulated) {
  return first_of(select_enrollments(
      database, "WHERE serial = ? AND simulated = ? AND state != 1 ORDER BY state, created_at DESC",
      serial, simulated));
}

std::vector<Enrollment> list_enrollments(Database& database) {
  return select_enrollments(database, "ORDER BY serial, simulated, created_at, state DESC");
}

void for_each_signature(
    Database& database, const Scheme& scheme,
    const std::function<void(std::int64_t id, ByteSpan signature, ByteSpan tuning)>& visit) {
  Statement rows = database.query(
      "SELECT id, signature, tuning FROM enrollments WHERE scheme_id = ? AND state != 1",
      scheme.id());
  while (rows.step()) visit(rows.integer(0), rows.blob(1), rows.blob(2));
}

void save_survey(Database& database, std::int64_t id, std::int64_t scheme_id, ByteSpan responses) {
  database.execute("REPLACE INTO enrollment_surveys VALUES (?, ?, ?)", id, scheme_id, responses);
}

void delete_survey(Database& database, std::int64_t id) {
  database.execute("DELETE FROM enrollment_surveys WHERE id = ?", id);
}

std::vector<Bytes> sample_surveys(Database& database, const Scheme& scheme, std::size_t most) {
  Statement rows = database.query(
      "SELECT responses FROM enrollment_surveys AS s LEFT JOIN enrollments USING (id) "
      "WHERE s.scheme_id = ? AND coalesce(state, 0) = 0 ORDER BY s.id LIMIT ?",
      scheme.id(), most);
  std::vector<Bytes> surveys;
  while (rows.step()) rows.read(surveys.emplace_back());
  return surveys;
}

}  // namespace pufstation::store
