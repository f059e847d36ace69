// Between the entropy analyses and their messages.
#pragma once

#include "host/analysis/entropy/usable.hpp"
#include "proto/entropy.pb.h"

namespace pufstation::daemon {

entropy::Choice choice_from(const api::SymbolChoice& flags);

// All of them if none is named.
std::vector<entropy::Method> methods_from(
    const google::protobuf::RepeatedPtrField<std::string>& names);

api::Interval to_message(const entropy::Interval& interval);
api::UsableResponses to_message(const entropy::UsableResponses& usable);

// The cloning errors at the two ends of a rate's interval.
api::Interval cloning_interval(const entropy::Interval& rate);

}  // namespace pufstation::daemon
