#include "host/daemon/entropy_messages.hpp"

#include "host/analysis/entropy/binary.hpp"

namespace pufstation::daemon {

entropy::Choice choice_from(const api::SymbolChoice& flags) {
  entropy::Choice choice{.method = estimators::method_named(flags.estimator()),
                         .width = flags.bits_per_response()};
  if (flags.has_order()) choice.order = flags.order();
  if (flags.has_sample()) choice.sample = flags.sample();
  return choice;
}

std::vector<entropy::Method> methods_from(
    const google::protobuf::RepeatedPtrField<std::string>& names) {
  std::vector<entropy::Method> methods;
  std::ranges::copy_if(estimators::kMethods, std::back_inserter(methods), [&](auto method) {
    return names.empty() || std::count(names.begin(), names.end(), name_of(method)) > 0;
  });
  return methods;
}

api::Interval to_message(const entropy::Interval& interval) {
  api::Interval message;
  message.set_low(interval.low);
  message.set_high(interval.high);
  return message;
}

api::UsableResponses to_message(const entropy::UsableResponses& usable) {
  api::UsableResponses message;
  message.set_drop_bits(usable.drop_bits);
  message.set_drop_resolved(usable.as_in_paper.has_value());
  if (usable.as_in_paper) message.set_as_in_paper(*usable.as_in_paper);
  if (usable.linear_fall) message.set_linear_fall(*usable.linear_fall);
  return message;
}

api::Interval cloning_interval(const entropy::Interval& rate) {
  return to_message(
      entropy::Interval{entropy::cloning_error(rate.low), entropy::cloning_error(rate.high)});
}

}  // namespace pufstation::daemon
