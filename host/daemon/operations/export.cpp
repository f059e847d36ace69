#include <tbb/parallel_for.h>

#include <algorithm>
#include <set>

#include "host/daemon/operation.hpp"
#include "host/daemon/output_path.hpp"
#include "host/daemon/run_choice.hpp"
#include "host/exchange/write/staged_output.hpp"
#include "host/exchange/write/writers.hpp"
#include "proto/exchange.pb.h"

namespace pufstation::daemon {
namespace {

void check_format_flags(const api::ExportRequest& request) {
  if (request.hex() && request.format() != "csv") throw BadInput("--hex is for csv; leave it out");
  if (request.has_symbol_bits() && request.format() != "nist") {
    throw BadInput("--symbol-bits is for nist; leave it out");
  }
}

// --board, as the boards to leave out.
api::RunChoice choice_of(const api::ExportRequest& request, Call& call) {
  api::RunChoice choice = request.run();
  if (request.board().empty()) return choice;
  std::set<std::string> wanted(request.board().begin(), request.board().end());
  store::Database database = call.read();
  for (const auto& board :
       store::list_boards(database, store::require_run(database, choice.run()))) {
    if (wanted.erase(board.serial) == 0) choice.add_without(board.serial);
  }
  if (wanted.empty()) return choice;
  throw BadInput("run '{}' has no board '{}'; check --board", choice.run(), *wanted.begin());
}

exchange::RunSource source_of(const OpenRun& opened) {
  exchange::RunSource source{.delays = opened.delays};
  for (const store::RunBoard& board : opened.boards) {
    source.boards.push_back({board.serial, board.simulated});
  }
  for (const std::uint32_t delay : opened.delays) source.fleets.push_back(opened.fleet_at(delay));
  return source;
}

std::vector<std::filesystem::path> destinations_of(const api::ExportRequest& request,
                                                   const exchange::RunSource& source) {
  if (request.format() != "pypuf") return {request.out()};
  if (source.shape().challenge_bits == 0) {
    throw BadInput("run '{}' has no challenges, which pypuf needs; use --format npz or csv",
                   request.run().run());
  }
  std::vector<std::filesystem::path> files;
  for (const std::string& name : exchange::pypuf_file_names(source.boards)) {
    files.push_back(std::filesystem::path(request.out()) / name);
  }
  return files;
}

void write_files(const api::ExportRequest& request, const exchange::RunSource& source,
                 const exchange::StagedOutput& output, api::ExportResult& result, Call& call) {
  const Fleet& fleet = *source.fleets.front();
  if (request.format() == "npz") return exchange::write_npz(source, output.draft(0), call.progress);
  if (request.format() == "csv") {
    return exchange::write_csv(source, request.hex(), output.draft(0), call.progress);
  }
  if (request.format() == "pypuf") {
    return tbb::parallel_for(std::size_t{0}, source.boards.size(), [&](std::size_t board) {
      exchange::write_pypuf(fleet, board, output.draft(board), call.progress);
    });
  }
  result.set_symbol_bits(std::max(request.symbol_bits(), 1U));
  const std::size_t left_over =
      exchange::write_nist(fleet, result.symbol_bits(), output.draft(0), call.progress);
  if (left_over > 0)
    call.warn(fmt::format("the last {} bits fill no symbol and are left out", left_over));
}

api::ExportResult handle(const api::ExportRequest& request, Call& call) {
  check_format_flags(request);
  const api::RunChoice choice = choice_of(request, call);
  const bool holds_one_delay = request.format() == "pypuf" || request.format() == "nist";
  const OpenRun opened =
      holds_one_delay ? OpenRun(open_fleet(choice, call)) : open_run(choice, call);
  const exchange::RunSource source = source_of(opened);
  const std::vector<std::filesystem::path> destinations = destinations_of(request, source);
  require_apart_from_database(destinations, call);
  exchange::StagedOutput output(destinations, request.force());

  api::ExportResult result;
  call.progress.begin("readouts written", opened.boards.size() * opened.delays.size() *
                                              opened.challenges * source.shape().rounds);
  write_files(request, source, output, result, call);
  result.set_bytes(output.publish());
  *result.mutable_provenance() = opened.provenance;
  result.set_format(request.format());
  result.mutable_delays()->Assign(opened.delays.begin(), opened.delays.end());
  for (const std::filesystem::path& file : destinations) result.add_files(file);
  return result;
}

const Operation kOperation(handle);

}  // namespace
}  // namespace pufstation::daemon
