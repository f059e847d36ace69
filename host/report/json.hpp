#pragma once

#include <google/protobuf/message.h>

namespace pufstation::report {

// One object, keyed by field name. Unlike Protobuf's own JSON, 64-bit integers are numbers, zeros
// are printed, and what is unset or not finite is null.
std::string render_json(const google::protobuf::Message& result);

}  // namespace pufstation::report
