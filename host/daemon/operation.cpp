#include "host/daemon/operation.hpp"

#include "host/daemon/flags.hpp"
#include "proto/command_line.pb.h"

namespace pufstation::daemon {

std::vector<const Operation*>& Operation::registry() {
  static std::vector<const Operation*> operations;
  return operations;
}

const Operation& Operation::find(std::string_view type_name) {
  for (const Operation* operation : all()) {
    if (operation->prototype().GetTypeName() == type_name) return *operation;
  }
  throw BadInput("'{}' is not a request that this pufstation knows; see its .proto files",
                 type_name.substr(0, 100));
}

const api::Command& Operation::command() const {
  return prototype().GetDescriptor()->options().GetExtension(api::command);
}

std::unique_ptr<Message> Operation::run(const Message& request, Call& call) const {
  check_flags(request);
  if (defaults_ == Defaults::kLeftOut) return handle_(request, call);
  const std::unique_ptr<Message> complete(request.New());
  complete->CopyFrom(request);
  fill_defaults(*complete);
  return handle_(*complete, call);
}

}  // namespace pufstation::daemon
