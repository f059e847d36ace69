#include <google/protobuf/stubs/logging.h>

#include "host/daemon/flags.hpp"
#include "host/daemon/run_settings.hpp"
#include "host/daemon/station.hpp"

using namespace pufstation;

// All that the daemon does with a client's bytes before it touches a file or a board.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  google::protobuf::SetLogHandler(nullptr);
  if (size == 0) return 0;
  // A fuzzer would seldom spell a type's name, so the first byte may choose one.
  const auto& operations = daemon::Operation::all();
  api::Request request;
  if (data[0] < operations.size()) {
    request.mutable_command()->PackFrom(operations[data[0]]->prototype());
    request.mutable_command()->set_value(data + 1, size - 1);
  } else if (!request.ParseFromArray(data + 1, static_cast<int>(size - 1))) {
    return 0;
  }
  try {
    const std::unique_ptr<daemon::Message> command = daemon::unpack_command(request);
    daemon::check_flags(*command);
    daemon::fill_defaults(*command);
    if (const auto* collect = dynamic_cast<const api::CollectRequest*>(command.get())) {
      daemon::check_against_run(*collect, daemon::plan_run(*collect));
    }
  } catch (const BadInput&) {
    return 0;
  }
  return 0;
}
