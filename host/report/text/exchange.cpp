#include "proto/exchange.pb.h"

#include "host/base/text.hpp"
#include "host/report/text/phrases.hpp"
#include "host/report/text/table.hpp"
#include "host/report/text/view.hpp"

namespace pufstation::report {
namespace {

std::string render_import(const api::ImportResult& result) {
  const api::Provenance& run = result.provenance();
  const std::string delays = format_numbers({result.delays().begin(), result.delays().end()});
  Table table({"", ""});
  table.add(
      {"Boards", fmt::format("{} ({})", grouped(run.boards()),
                             list_some({result.serials().begin(), result.serials().end()}, 4))});
  table.add({"Challenges",
             grouped(run.challenges()) + (run.challenge_bits() == 0
                                              ? ", whose bits are not known"
                                              : " of " + counted(run.challenge_bits(), "bit"))});
  table.add({"Responses", counted(run.response_bits(), "bit")});
  table.add({"Rounds", grouped(run.rounds())});
  if (delays != "0") table.add({"Delays", delays});
  for (const api::ImportReading& reading : result.readings()) {
    table.add({"Format", reading.format()});
    const std::string challenges =
        reading.has_challenge_encoding() ? "challenges " + reading.challenge_encoding() + "; " : "";
    table.add({"Encoding", challenges + "responses " + reading.response_encoding()});
  }
  if (result.readouts_dropped() > 0) {
    table.add({"Dropped", counted(result.readouts_dropped(), "readout") + ", by --trim"});
  }
  return fmt::format("Run {} ({}): {} stored.\n{}", run.run(), run.origin(),
                     counted(result.readouts(), "readout"), table.str());
}

std::string render_export(const api::ExportResult& result) {
  const std::string& first = result.files(0);
  const std::string place = result.files_size() == 1
                                ? first
                                : fmt::format("{} in {}", counted(result.files_size(), "file"),
                                              first.substr(0, first.rfind('/')));
  std::string text = fmt::format("{}Wrote {} ({}, {}).\n", describe(result.provenance()), place,
                                 result.format(), counted(result.bytes(), "byte"));
  if (result.has_symbol_bits()) {
    text += fmt::format("Each byte is a symbol of {}.\n", counted(result.symbol_bits(), "bit"));
  }
  return text;
}

const TextView kImport(render_import);
const TextView kExport(render_export);

}  // namespace
}  // namespace pufstation::report
