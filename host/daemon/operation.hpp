#pragma once

#include <google/protobuf/message.h>

#include <functional>

#include "host/daemon/call.hpp"

namespace pufstation::api {
class Command;
}

namespace pufstation::daemon {

using Message = google::protobuf::Message;

enum class Defaults {
  kFilledIn,
  kLeftOut,  // for a handler that must know what the user gave; it calls fill_defaults itself
};

// One thing that the station can do. A constant of this type in operations/ registers it, which
// makes its request message both a command and part of the daemon's API.
class Operation {
 public:
  template <class Request, class Result>
  explicit Operation(Result (*handle)(const Request&, Call&),
                     Defaults defaults = Defaults::kFilledIn)
      : prototype_([]() -> const Message& { return Request::default_instance(); }),
        handle_([handle](const Message& request, Call& call) -> std::unique_ptr<Message> {
          return std::make_unique<Result>(handle(static_cast<const Request&>(request), call));
        }),
        defaults_(defaults) {
    registry().push_back(this);
  }

  static const std::vector<const Operation*>& all() { return registry(); }
  // By the request's full name. Throws BadInput.
  static const Operation& find(std::string_view type_name);

  const Message& prototype() const { return prototype_(); }
  const api::Command& command() const;
  // Checks the request against its flags' limits, then carries it out.
  std::unique_ptr<Message> run(const Message& request, Call& call) const;

 private:
  static std::vector<const Operation*>& registry();

  const Message& (*prototype_)();
  std::function<std::unique_ptr<Message>(const Message&, Call&)> handle_;
  Defaults defaults_;
};

// Runs another operation as part of this call, with its defaults filled in.
template <class Result>
Result invoke(const Message& request, Call& call) {
  return std::move(
      dynamic_cast<Result&>(*Operation::find(request.GetTypeName()).run(request, call)));
}

}  // namespace pufstation::daemon
