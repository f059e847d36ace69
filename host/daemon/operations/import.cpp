#include "host/base/text.hpp"
#include "host/daemon/operation.hpp"
#include "host/daemon/run_choice.hpp"
#include "host/exchange/read_dataset.hpp"
#include "proto/exchange.pb.h"

namespace pufstation::daemon {
namespace {

exchange::ReadOptions options_of(const api::ImportRequest& request,
                                 std::vector<std::string>& notes) {
  exchange::ReadOptions options{
      .challenge = {exchange::parse_encoding(request.challenge_encoding()),
                    request.challenge_bits()},
      .response = {exchange::parse_encoding(request.response_encoding()), request.response_bits()},
      .columns = request.columns(),
      .challenge_file = request.challenges(),
      .skip_lines = request.skip_lines(),
      .files_are_rounds = request.files() == "rounds",
      .repeats_are_challenges = request.repeats() == "challenges",
      .trim = request.trim(),
      .simulated = request.simulated(),
      .warn = [&notes](const std::string& note) { notes.push_back(note); }};
  if (request.has_rows()) options.rows = exchange::parse_axis(request.rows());
  if (!request.has_axes()) return options;
  for (const std::string_view axis : split(request.axes(), ',')) {
    options.axes.push_back(exchange::parse_axis(axis));
  }
  return options;
}

store::Run run_of(const api::ImportRequest& request, const exchange::Dataset& data) {
  store::Run run{.name = request.run(), .challenge_kind = "imported"};
  run.settings.puf.challenge_bits = data.challenges.width();
  run.settings.puf.response_bits = data.response_bits;
  run.settings.votes = 0;
  run.settings.rounds = data.rounds;
  run.settings.delays = data.delays;
  if (request.has_temperature()) run.temperature = request.temperature();
  if (request.labels().has_voltage()) run.voltage = request.labels().voltage();
  run.tags.assign(request.labels().tag().begin(), request.labels().tag().end());
  return run;
}

// In one transaction, so that a fault late in a streamed file stores nothing.
void store_run(store::Run& run, const exchange::Dataset& data, Call& call) {
  const std::size_t round_bytes =
      Responses::packed_bytes(data.challenges.rows(), data.response_bits);
  store::require_space(call.database_path,
                       static_cast<double>(data.boards.size() * data.delays.size() * data.rounds) *
                           static_cast<double>(round_bytes));
  store::Database database = call.write();
  store::Transaction transaction(database);
  store::create_run(database, run, data.challenges);
  std::vector<store::RunBoard> boards;
  for (const exchange::BoardLabel& board : data.boards) {
    boards.push_back({.serial = board.serial, .kind = "imported", .simulated = board.simulated});
    store::add_board(database, run, boards.back());
  }
  data.deliver([&](std::size_t board, std::size_t delay, const Readouts& readouts) {
    store::write_readouts(database, run, boards[board], data.delays[delay], 0, readouts);
    call.progress.advance(0);
  });
  transaction.commit();
}

api::ImportResult result_of(const store::Run& run, const exchange::Dataset& data, Call& call) {
  api::RunChoice choice;
  choice.set_run(run.name);
  api::ImportResult result;
  *result.mutable_provenance() = open_run(choice, call).provenance;
  result.mutable_delays()->Assign(data.delays.begin(), data.delays.end());
  result.set_readouts(run.readouts_per_board() * data.boards.size());
  result.set_readouts_dropped(data.readouts_dropped);
  for (const exchange::Reading& reading : data.readings) {
    api::ImportReading& entry = *result.add_readings();
    entry.set_format(reading.format);
    if (!reading.challenges.empty()) entry.set_challenge_encoding(reading.challenges);
    entry.set_response_encoding(reading.responses);
  }
  for (const exchange::BoardLabel& board : data.boards) result.add_serials(board.serial);
  return result;
}

// A folder of like files earns the same note many times.
void pass_on(const std::vector<std::string>& notes, const exchange::Dataset& data, Call& call) {
  constexpr std::size_t kMostNotes = 5;
  for (std::size_t at = 0; at < std::min(notes.size(), kMostNotes); ++at) call.warn(notes[at]);
  if (notes.size() > kMostNotes) {
    call.warn(fmt::format("and {} more such notes", notes.size() - kMostNotes));
  }
  if (data.repeated_challenges > 0) {
    call.warn(fmt::format(
        "challenges that recur without making a round are kept as further challenges: {}",
        data.repeated_challenges));
  }
}

api::ImportResult handle(const api::ImportRequest& request, Call& call) {
  store::Database existing = call.read();
  store::require_free_name(existing, request.run());
  std::vector<std::string> notes;
  const exchange::Dataset data = exchange::read_dataset(
      {request.file().begin(), request.file().end()}, options_of(request, notes), call.progress);
  store::Run run = run_of(request, data);
  store_run(run, data, call);
  pass_on(notes, data, call);
  return result_of(run, data, call);
}

const Operation kOperation(handle);

}  // namespace
}  // namespace pufstation::daemon
