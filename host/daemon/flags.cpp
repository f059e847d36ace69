#include "host/daemon/flags.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "proto/command_line.pb.h"

namespace pufstation::daemon {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

constexpr int kMostValues = 100'000;
constexpr std::size_t kMostTextBytes = 65536;

// Calls `use` with the getters and setters of the field's type.
void with_accessors(const FieldDescriptor& field, auto use) {
  using R = Reflection;
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return use(&R::GetInt32, &R::GetRepeatedInt32, &R::SetInt32, &R::AddInt32);
    case FieldDescriptor::CPPTYPE_INT64:
      return use(&R::GetInt64, &R::GetRepeatedInt64, &R::SetInt64, &R::AddInt64);
    case FieldDescriptor::CPPTYPE_UINT32:
      return use(&R::GetUInt32, &R::GetRepeatedUInt32, &R::SetUInt32, &R::AddUInt32);
    case FieldDescriptor::CPPTYPE_UINT64:
      return use(&R::GetUInt64, &R::GetRepeatedUInt64, &R::SetUInt64, &R::AddUInt64);
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return use(&R::GetDouble, &R::GetRepeatedDouble, &R::SetDouble, &R::AddDouble);
    case FieldDescriptor::CPPTYPE_BOOL:
      return use(&R::GetBool, &R::GetRepeatedBool, &R::SetBool, &R::AddBool);
    case FieldDescriptor::CPPTYPE_STRING:
      return use(&R::GetString, &R::GetRepeatedString, &R::SetString, &R::AddString);
    default:
      throw std::logic_error(field.full_name() + " has a type that cannot be a flag");
  }
}

template <class Value>
Value parse(const std::string& text, const FlagField& flag) {
  if constexpr (std::is_same_v<Value, std::string>) {
    if (printable(text).size() != text.size()) throw BadInput("{} must be UTF-8 text", flag.name());
    return text;
  } else if constexpr (std::is_same_v<Value, bool>) {
    return text == "true";
  } else {
    Value value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error == std::errc() && end == text.data() + text.size()) return value;
    throw BadInput("{} takes a {}, not '{}'", flag.name(),
                   std::is_floating_point_v<Value> ? "number"
                   : std::is_signed_v<Value>       ? "whole number"
                                                   : "whole number, not negative or too large",
                   text);
  }
}

void check_limits(const std::string& text, const FlagField& flag) {
  const auto& choices = flag.options().choices();
  if (text.size() > kMostTextBytes) {
    throw BadInput("{} is longer than {} bytes; shorten it", flag.name(), kMostTextBytes);
  }
  if (!choices.empty() && std::count(choices.begin(), choices.end(), text) == 0) {
    throw BadInput("{} takes one of {}, not '{}'", flag.name(),
                   list_some({choices.begin(), choices.end()}, choices.size()), text);
  }
}

void check_limits(double value, const FlagField& flag) {
  const api::Flag& options = flag.options();
  if (!std::isfinite(value)) throw BadInput("{} takes a finite number", flag.name());
  if (options.has_min() && value < options.min()) {
    throw BadInput("{} must be at least {}, not {}", flag.name(), options.min(), value);
  }
  if (options.has_max() && value > options.max()) {
    throw BadInput("{} must be at most {}, not {}", flag.name(), options.max(), value);
  }
}

}  // namespace

std::vector<FlagField> FlagField::all_of(const google::protobuf::Descriptor& request) {
  std::vector<FlagField> flags;
  for (int index = 0; index < request.field_count(); ++index) {
    const FieldDescriptor* field = request.field(index);
    const bool is_nested = field->message_type() != nullptr;
    for (FlagField flag : is_nested ? all_of(*field->message_type()) : std::vector<FlagField>(1)) {
      flag.path_.insert(flag.path_.begin(), field);
      flags.push_back(std::move(flag));
    }
  }
  return flags;
}

const api::Flag& FlagField::options() const { return field().options().GetExtension(api::flag); }
bool FlagField::is_switch() const { return field().type() == FieldDescriptor::TYPE_BOOL; }

std::string FlagField::name() const {
  std::string name = field().name();
  if (options().positional()) {
    std::ranges::transform(name, name.begin(), [](char letter) { return std::toupper(letter); });
    return name;
  }
  std::ranges::replace(name, '_', '-');
  return "--" + name;
}

const Message& FlagField::owner(const Message& request) const {
  const Message* message = &request;
  for (std::size_t depth = 0; depth + 1 < path_.size(); ++depth) {
    message = &message->GetReflection()->GetMessage(*message, path_[depth]);
  }
  return *message;
}

bool FlagField::is_set(const Message& request) const {
  const Message& message = owner(request);
  return field().is_repeated() ? message.GetReflection()->FieldSize(message, &field()) > 0
                               : message.GetReflection()->HasField(message, &field());
}

void FlagField::set(Message& request, const std::string& text) const {
  Message* message = &request;
  for (std::size_t depth = 0; depth + 1 < path_.size(); ++depth) {
    message = message->GetReflection()->MutableMessage(message, path_[depth]);
  }
  const Reflection* reflection = message->GetReflection();
  with_accessors(field(), [&](auto get, auto, auto put, auto add) {
    using Value = decltype((reflection->*get)(*message, &field()));
    (reflection->*(field().is_repeated() ? add : put))(message, &field(),
                                                       parse<Value>(text, *this));
  });
}

void FlagField::check_value(const Message& message, int index) const {
  const Reflection* reflection = message.GetReflection();
  with_accessors(field(), [&](auto get, auto get_repeated, auto, auto) {
    check_limits(field().is_repeated() ? (reflection->*get_repeated)(message, &field(), index)
                                       : (reflection->*get)(message, &field()),
                 *this);
  });
}

void FlagField::check(const Message& request) const {
  if (!is_set(request)) {
    if (options().required()) throw BadInput("{} is required; see --help", name());
    return;
  }
  const Message& message = owner(request);
  const int count =
      field().is_repeated() ? message.GetReflection()->FieldSize(message, &field()) : 1;
  if (count > kMostValues) throw BadInput("{} may be given at most {} times", name(), kMostValues);
  for (int index = 0; index < count; ++index) check_value(message, index);
}

void check_flags(const Message& request) {
  for (const FlagField& flag : FlagField::all_of(*request.GetDescriptor())) flag.check(request);
}

void fill_defaults(Message& request) {
  for (const FlagField& flag : FlagField::all_of(*request.GetDescriptor())) {
    const std::string& value = flag.options().default_value();
    if (!value.empty() && !flag.is_set(request)) flag.set(request, value);
  }
}

}  // namespace pufstation::daemon
