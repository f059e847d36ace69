#pragma once

#include <functional>

#include "host/base/settings.hpp"
#include "host/bits/responses.hpp"
#include "host/store/sqlite.hpp"

// The functions that write expect the caller to hold a Transaction. Those that read throw Failure
// at a row that fails its checksum.
namespace pufstation::store {

// Signatures that are no further apart than this are taken for one chip's.
inline constexpr double kSameChipDistance = 0.2;
// What changed conditions may put between two signatures of one chip.
inline constexpr double kDriftDistance = 0.1;

// What enrollments must share for their responses to be comparable.
struct Scheme {
  Settings settings;  // of one round at one delay
  std::string image;
  bool simulated = false;

  std::int64_t id() const;
};

// What screening found.
struct ChipFigures {
  std::uint64_t measured_bits = 0;
  double ones = 0;
  double voted_error = 0;
  // The variance of a response's errors, as a multiple of that of independent bits.
  double error_clustering = 1;
};

struct Conditions {
  std::optional<double> temperature;
  std::optional<double> voltage;
  std::vector<std::string> tags;
};

struct Enrollment {
  enum class State { kActive, kReplaced, kRevoked };

  std::int64_t id = 0;
  std::int64_t scheme_id = 0;
  State state = State::kActive;
  std::string serial;
  bool simulated = false;
  std::string created_at;
  Bytes signature;
  Tuning tuning;
  ChipFigures figures;
  Conditions conditions;
};

// Whether two signatures are no further apart than `distance`.
bool are_within(ByteSpan one, ByteSpan other, double distance);
// By serial or, for a relabelled board, by signature.
bool is_same_board(const Enrollment& one, const Enrollment& other);

// Unique without coordination between stations.
std::int64_t random_id();

void save_scheme(Database& database, const Scheme& scheme);
std::vector<Scheme> list_schemes(Database& database);

void add_enrollment(Database& database, const Enrollment& enrollment);
// A state never falls: asking for a lower one does nothing.
void raise_state(Database& database, std::int64_t enrollment_id, Enrollment::State state);

std::optional<Enrollment> find_enrollment(Database& database, std::int64_t id);
// The active one, or else the latest revoked one.
std::optional<Enrollment> current_enrollment(Database& database, std::string_view serial,
                                             bool simulated);
// By serial, then age.
std::vector<Enrollment> list_enrollments(Database& database);

// Every enrollment of the scheme that has not been replaced.
void for_each_signature(
    Database& database, const Scheme& scheme,
    const std::function<void(std::int64_t id, ByteSpan signature, ByteSpan tuning)>& visit);

void save_survey(Database& database, std::int64_t id, std::int64_t scheme_id, ByteSpan responses);
void delete_survey(Database& database, std::int64_t id);
// A random sample of the surveys of active enrollments and of refused look-alikes.
std::vector<Bytes> sample_surveys(Database& database, const Scheme& scheme, std::size_t most);
void for_each_survey(
    Database& database,
    const std::function<void(std::int64_t id, std::int64_t scheme_id, ByteSpan responses)>& visit);

// The first damage among the schemes, among the enrollments and among the surveys.
std::vector<std::string> check_enrollment_records(Database& database);
[[noreturn]] void fail_as_damaged(const Database& database, std::string_view what);

}  // namespace pufstation::store
