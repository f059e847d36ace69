// pufstation-emulator REQUEST [COMMAND...]: what `pufstation emulate` becomes, under umockdev's
// preload library. REQUEST is an EmulateRequest in Protobuf's text format.
#include <google/protobuf/text_format.h>
#include <poll.h>

#include <algorithm>
#include <fstream>

#include "host/base/random.hpp"
#include "host/base/text.hpp"
#include "proto/hardware.pb.h"
#include "sim/emulator/guest.hpp"
#include "sim/emulator/stage_door.hpp"
#include "sim/physics/catalog.hpp"
#include "sim/verilator/verilator_board.hpp"

namespace pufstation::emulator {
namespace {

constexpr int kTendPeriodMs = 10;

Rack::ImageOf images(const api::EmulateRequest& request) {
  sim::PufOptions options;
  if (request.has_wiring()) options.wiring = request.wiring();
  const PufSpec puf = sim::specify_puf(request.puf(), options);
  return [request, puf](std::uint32_t number) -> Image {
    const sim::ChipConditions conditions{request.fleet_seed(), number, request.noise(),
                                         request.temperature(), request.skew()};
    return [puf, conditions] { return sim::make_verilator_board(puf, conditions, secure_seed()); };
  };
}

std::ofstream open_log(const api::EmulateRequest& request) {
  std::ofstream log;
  if (!request.has_log()) return log;
  log.open(request.log(), std::ios::app);
  if (!log) throw BadInput("cannot write {}; check --log", printable(request.log()));
  return log;
}

int emulate(const api::EmulateRequest& request, char** command) {
  std::vector<Staging> stagings(request.count());
  for (const std::string& stage : request.stage()) apply_stage(stage, stagings);
  const Rack::ImageOf image_of = images(request);
  std::ofstream log = open_log(request);

  Guest guest;
  Rack rack(stagings, image_of, log);
  StageDoor door(rack);
  guest.start(command, std::ranges::any_of(stagings, &Staging::no_permission));
  for (;;) {
    std::array waiting = {pollfd{guest.descriptor(), POLLIN}, pollfd{door.descriptor(), POLLIN}};
    poll(waiting.data(), waiting.size(), kTendPeriodMs);
    if (waiting[0].revents != 0) {
      if (const std::optional<int> status = guest.handle_signal()) return *status;
    }
    if (waiting[1].revents != 0) door.answer();
    rack.tend();
  }
}

int run(std::span<char*> arguments) {
  api::EmulateRequest request;
  if (arguments.size() < 2 ||
      !google::protobuf::TextFormat::ParseFromString(arguments[1], &request)) {
    throw BadInput("this program is started by 'pufstation emulate'; run that");
  }
  if (arguments.size() > 2) return emulate(request, &arguments[2]);
  request_stages({request.stage().begin(), request.stage().end()});
  return 0;
}

}  // namespace
}  // namespace pufstation::emulator

// Verilator keeps a name buffer for each thread. Under AddressSanitizer that leak would replace the
// command's exit status.
extern "C" const char* __lsan_default_suppressions() { return "leak:Verilated::catName"; }

int main(int count, char** arguments) {
  try {
    return pufstation::emulator::run({arguments, static_cast<std::size_t>(count)});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "pufstation: %s\n", error.what());
    return dynamic_cast<const pufstation::BadInput*>(&error) != nullptr ? 2 : 1;
  }
}
